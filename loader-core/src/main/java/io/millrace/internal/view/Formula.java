package io.millrace.internal.view;

import io.millrace.internal.scan.Tiles;
import io.millrace.internal.view.Criterion.Matcher;
import io.millrace.internal.view.Expression.Comparison;
import io.millrace.internal.view.Expression.Junction;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A condition that has been checked against a schema, as criteria and operators in postfix order. Alternatives for one
 * column become one criterion, and so do exclusions, so that a long list costs one pass.
 */
public final class Formula implements Choice {
    private static final int SHOWN_CHARACTERS = 200;

    private final Map<Expression, Criterion> criteria = new HashMap<>();
    private final List<Term<Criterion>> terms = new ArrayList<>();
    private final long fingerprint;
    private final String text;

    /** An operand or, if there is none, the operator that asks for both or either of two. */
    private record Term<T>(@Nullable T operand, boolean both) {
        static <T> Term<T> of(T operand) {
            return new Term<>(operand, false);
        }
    }

    /** What is known of some records without reading them. */
    public interface Known {
        Optional<Statistics> statistics(int column) throws IOException;
    }

    public Formula(Expression expression, Source source) {
        this(expression, source.schema(), source.name(), source::marksMissing);
    }

    /** Makes one that can only tell what {@linkplain #isPossible is possible}. */
    public Formula(Expression expression, Schema schema, String sourceName) {
        this(expression, schema, sourceName, column -> false);
    }

    private Formula(Expression expression, Schema schema, String sourceName, IntPredicate marksMissing) {
        Deque<Long> hashes = new ArrayDeque<>();
        for (Expression next : expression.postfix()) {
            if (next instanceof Comparison comparison) {
                Criterion criterion = Criterion.comparing(schema, sourceName, comparison, marksMissing);
                criteria.put(comparison, criterion);
                hashes.push(criterion.fingerprint());
            } else {
                long right = hashes.pop();
                hashes.push(new Fingerprint()
                        .add(hashes.pop())
                        .add(((Junction) next).both ? "and" : "or")
                        .add(right)
                        .value());
            }
        }
        fingerprint = hashes.pop();
        String whole = expression.toString();
        text = whole.length() <= SHOWN_CHARACTERS ? whole : whole.substring(0, SHOWN_CHARACTERS) + "...";
        Deque<Term<Expression>> pending = new ArrayDeque<>(List.of(Term.of(expression)));
        while (!pending.isEmpty()) {
            Term<Expression> next = pending.pop();
            if (next.operand() == null) {
                terms.add(new Term<>(null, next.both()));
            } else {
                addChain(next.operand(), pending);
            }
        }
        Collections.reverse(terms);
    }

    @Override
    public long fingerprint() {
        return fingerprint;
    }

    /** Returns the matcher for a chunk, which reads only what the chunk's statistics leave open. */
    @Override
    public Matcher within(Source source, int chunk) throws IOException {
        List<Term<Matcher>> open = open(column -> source.statistics(column, chunk));
        return (columns, first, count) -> match(open, columns, first, count);
    }

    /** Tells whether some record may match. */
    public boolean isPossible(Known known) throws IOException {
        return !open(known).equals(List.of(Term.of(Matcher.NONE)));
    }

    private List<Term<Matcher>> open(Known known) throws IOException {
        List<Term<Matcher>> open = new ArrayList<>();
        Deque<Integer> starts = new ArrayDeque<>();
        for (Term<Criterion> term : terms) {
            if (term.operand() != null) {
                starts.push(open.size());
                open.add(Term.of(term.operand().within(known)));
                continue;
            }
            // An operand that is not a single matcher ends with an operator.
            Matcher left = open.get(starts.pop() - 1).operand();
            Matcher right = open.get(open.size() - 1).operand();
            Matcher decisive = term.both() ? Matcher.NONE : Matcher.ALL;
            Matcher neutral = term.both() ? Matcher.ALL : Matcher.NONE;
            if (decisive.equals(left) || decisive.equals(right)) {
                open.subList(starts.element(), open.size()).clear();
                open.add(Term.of(decisive));
            } else if (neutral.equals(right)) {
                open.remove(open.size() - 1);
            } else {
                open.add(new Term<>(null, term.both()));
            }
        }
        return open;
    }

    @Override
    public String toString() {
        return text;
    }

    /** Adds, in prefix order, the criteria that one operator joins, and leaves the chains within it pending. */
    private void addChain(Expression chain, Deque<Term<Expression>> pending) {
        boolean both = chain instanceof Junction junction && junction.both;
        List<Criterion> own = new ArrayList<>();
        Map<Integer, List<Criterion>> sets = new LinkedHashMap<>();
        int inner = 0;
        for (Deque<Expression> operands = new ArrayDeque<>(List.of(chain)); !operands.isEmpty(); ) {
            Expression next = operands.pop();
            if (!(next instanceof Junction junction)) {
                Criterion criterion = Objects.requireNonNull(criteria.get(next));
                (criterion.inside() == both
                                ? own
                                : sets.computeIfAbsent(criterion.column(), column -> new ArrayList<>()))
                        .add(criterion);
            } else if (junction.both == both) {
                operands.push(junction.right);
                operands.push(junction.left);
            } else {
                pending.push(Term.of(next));
                if (inner++ > 0) {
                    pending.push(new Term<>(null, both));
                }
            }
        }
        sets.values().forEach(set -> own.add(set.get(0).with(set.subList(1, set.size()))));
        for (int i = 0; i < own.size(); i++) {
            if (inner > 0 || i < own.size() - 1) {
                terms.add(new Term<>(null, both));
            }
            terms.add(Term.of(own.get(i)));
        }
    }

    private static BitSet match(List<Term<Matcher>> terms, IntFunction<Tiles> columns, long first, int count)
            throws IOException {
        Deque<BitSet> stack = new ArrayDeque<>();
        for (Term<Matcher> term : terms) {
            if (term.operand() != null) {
                stack.push(term.operand().match(columns, first, count));
                continue;
            }
            BitSet right = stack.pop();
            if (term.both()) {
                stack.element().and(right);
            } else {
                stack.element().or(right);
            }
        }
        return stack.pop();
    }
}
