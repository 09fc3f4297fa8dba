"""Reads LIBSVM with scikit-learn (plain.py libsvm FILE), or the lines of a text with pyarrow (plain.py lines FILE)."""
import sys

from turns import serve, timed


def libsvm(path):
    from sklearn.datasets import load_svmlight_file

    return len(load_svmlight_file(path)[1])


def lines(path):
    from pyarrow import csv

    whole_lines = csv.ParseOptions(delimiter="\x01", quote_char=False, ignore_empty_lines=False)
    return len(csv.read_csv(path, csv.ReadOptions(column_names=["text"]), whole_lines))


if __name__ == "__main__":
    serve(timed(lambda: {"libsvm": libsvm, "lines": lines}[sys.argv[1]](sys.argv[2])))
