"""Writes the files in this folder with NumPy. Run it here."""
import numpy as np
from numpy.lib.format import write_array

cube = np.arange(24).reshape(2, 3, 4)
types = {}
for code in "i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split():
    info = np.finfo(code) if code[0] == "f" else np.iinfo(code)
    values = [[1, 2], [-0.5, 1024]] if code[0] == "f" else [[1, 2], [info.min, info.max]]
    types["little_" + code] = np.array(values, "<" + code)
    types["big_" + code] = np.array(values, ">" + code)
np.savez_compressed("types.npz", **types)

np.save("cube.npy", cube.astype("<i2"))
np.save("fortran.npy", np.asfortranarray(cube.astype(">i2")))
with open("version2.npy", "wb") as file:
    write_array(file, cube.astype("<i2"), version=(2, 0))
with open("version3.npy", "wb") as file:
    write_array(file, np.array([(1,), (2,)], [("温度", "u1")]), version=(3, 0))
np.save("bool.npy", np.array([True, False]))
np.save("complex.npy", np.array([1 + 2j, 3 - 4j], ">c8"))
np.save("unicode.npy", np.array([["a", "é温"], ["", "😀x"]]))
np.save("ascii.npy", np.array([b"ab", b"", "é".encode()]))
np.save("binary.npy", np.array([b"\xff\x00\x01"]))
np.save("scalar.npy", np.float64(2.5))
np.save("empty.npy", np.zeros((0, 3), "f4"))
np.save("hollow.npy", np.zeros((2, 0), "f4"))
np.save("objects.npy", np.array([[1], [2, 3]], object))
np.save("dates.npy", np.array(["2020-01-01"], "M8[D]"))
np.save("times.npy", np.array([("2024-03-01T12", 3), ("NaT", "NaT")], [("at", ">M8[ns]"), ("took", "<m8[15m]")]))
np.save("subarrays.npy", np.arange(8, dtype="<i4").view([("a", ("<i4", (2,)), (2,))]))
np.save("bfloat16.npy", np.array([0x3FC0], "<u2").view("V2"))

row = np.dtype([("id", "u1"), ("at", [("x", "<f4"), ("y", ">f4")]), (("a title", "it's"), "<i2", (2,)), ("tag", ">U2")],
               align=True)
table = np.zeros(2, row)
table[0], table[1] = (1, (0.5, 1.5), [2, 3], "é"), (4, (2.5, 3.5), [5, 6], "ok")
np.save("table.npy", table)
grid = np.zeros((2, 2, 2), [("a", "u1"), ("b", "<i4")])
grid["a"], grid["b"] = np.arange(8).reshape(2, 2, 2), -np.arange(8).reshape(2, 2, 2)
np.save("grid.npy", np.asfortranarray(grid))

pair = dict(x=np.asfortranarray(cube[:, 0, :2].astype("f4")), y=np.array([7, 9], "u1"))
np.savez("stored.npz", **pair)
np.savez_compressed("compressed.npz", **pair)
np.savez_compressed("splits.npz", x_train=[1, 2], y_train=[3, 4], x_test=[5], classes=10, name="digits", notes={})
