"""The native search against MaxMatch spelled out: every arc built, every lightest path tried."""

from collections import Counter
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from tensaku.metrics.m2 import GoldEdit, readings


def cheapest_steps(source, hypothesis, substitution):
    cost, pointers = {(0, 0): 0}, {(0, 0): []}
    for i, j in list(product(range(len(source) + 1), range(len(hypothesis) + 1)))[1:]:
        offers = {cell: cost[cell] + 1 for cell in [(i - 1, j), (i, j - 1)] if cell in cost}
        if i and j:
            differs = source[i - 1] != hypothesis[j - 1]
            offers[i - 1, j - 1] = cost[i - 1, j - 1] + substitution * differs
        cost[i, j] = min(offers.values())
        pointers[i, j] = [cell for cell in offers if offers[cell] == cost[i, j]]
    steps, waiting = set(), {(len(source), len(hypothesis))}
    while waiting:
        cell = waiting.pop()
        steps |= {(before, cell) for before in pointers[cell]}
        waiting |= set(pointers[cell])
    return steps


def build_arcs(source, hypothesis):
    """{(from, to): (length, kept tokens)}, and how many tables hold each single step."""
    copies = Counter(step for cost in (1, 2) for step in cheapest_steps(source, hypothesis, cost))
    arcs = {
        (a, b): (1, int(b == (a[0] + 1, a[1] + 1) and source[a[0]] == hypothesis[a[1]]))
        for a, b in copies
    }
    for middle, a, b in product(sorted({cell for arc in arcs for cell in arc}), repeat=3):
        if (a, middle) in arcs and (middle, b) in arcs:
            length, kept = map(sum, zip(arcs[a, middle], arcs[middle, b], strict=True))
            if kept <= 2 and ((a, b) not in arcs or length < arcs[a, b][0]):
                arcs[a, b] = length, kept
    return {arc: (n, kept) for arc, (n, kept) in arcs.items() if n == 1 or kept < n}, copies


def fits(arc, edit, hypothesis):
    (start, first), (end, last) = arc
    return (start, end) == edit[:2] and tuple(hypothesis[first:last]) in edit.corrections


def match_insertions(arcs, edits, hypothesis):
    arcs, matched, side = sorted(arcs), set(), 0  # Side 0 is the left end, and -1 the right.
    while arcs:
        arc = arcs.pop(side)
        hits = [index for index, edit in enumerate(edits) if fits(arc, edit, hypothesis)]
        if not hits:
            side = ~side
            continue
        matched.add(arc)
        edits = edits[: hits[-1]] if side else edits[hits[0] + 1 :]
        while arcs and arcs[side][side] != arc[~side]:
            arcs.pop(side)
    return matched


def matching_arcs(arcs, copies, gold, hypothesis):
    matched = {a for a in arcs for e in gold if e.start < e.end and fits(a, e, hypothesis)}
    for offset in {edit.start for edit in gold}:
        here = [a for a in arcs for _ in range(copies[a] or 1) if a[0][0] == a[1][0] == offset]
        edits = [edit for edit in gold if edit.start == edit.end == offset]
        matched |= match_insertions(here, edits, hypothesis)
    return matched


def lightest_paths(source, hypothesis, gold):
    """The changing arcs of each lightest path. Weights are in thousandths, so ties are exact."""
    arcs, copies = build_arcs(source, hypothesis)
    matched = matching_arcs(arcs, copies, gold, hypothesis)
    best = {(0, 0): (0, {()})}
    for arc, (length, kept) in sorted(arcs.items()):
        changes = kept < length
        weight, paths = best[arc[0]]
        weight += -1000 * len(arcs) if arc in matched else 1000 * length + changes
        if arc[1] not in best or weight < best[arc[1]][0]:
            best[arc[1]] = weight, set()
        if weight == best[arc[1]][0]:
            best[arc[1]][1].update(path + (arc,) * changes for path in paths)
    return best[len(source), len(hypothesis)][1]


def possible_counts(source, hypothesis, gold):
    """Which of several equally light paths is taken is no part of the metric."""
    outcomes = set()
    for path in lightest_paths(source, hypothesis, gold):
        correct, rest = 0, list(gold)
        for arc in path:
            if hits := [index for index, edit in enumerate(rest) if fits(arc, edit, hypothesis)]:
                correct, rest = correct + 1, rest[hits[0] + 1 :]
        outcomes.add((correct, len(path) - correct, len(gold) - correct))
    return outcomes


@st.composite
def cases(draw):
    """Few kinds of token and corrections cut from the hypothesis, so that many arcs match."""
    sentences = st.text(draw(st.sampled_from(["ab", "abc", "abcde"])), max_size=8)
    source, hypothesis = draw(sentences), draw(sentences)
    pieces = st.builds(
        lambda first, size: tuple(hypothesis[first : first + size]),
        st.integers(0, len(hypothesis)),
        st.integers(0, 3),
    )
    gold = []
    for start in sorted(draw(st.lists(st.integers(0, len(source)), max_size=4))):
        end = min(len(source), start + draw(st.sampled_from([0, 0, 1, 1, 2, 4])))
        gold.append(GoldEdit(start, end, tuple(draw(st.lists(pieces, min_size=1, max_size=2)))))
    return list(source), list(hypothesis), gold


@settings(max_examples=600)
@given(cases())
def test_counts_are_those_of_a_lightest_path_through_all_arcs(case):
    source, hypothesis, gold = case
    [reading] = readings(source, hypothesis, [gold])
    assert reading.counts in possible_counts(source, hypothesis, gold)
