"""How firmly each link was reported, against a plain statement of the formulas."""

import random
from collections import Counter, defaultdict
from dataclasses import replace

import pytest

from lbdgraph.options import Scope
from lbdgraph.snapshot.reports import PARTS, Reports

from support import contexts_by_hand, ids_of, literature, study_of, write_literature

AS_OF = 2008


def pull_downs(seed):
    """Papers with a few baits each, written either way round, among some that mention concepts."""
    rng, (predications, mentions) = random.Random(seed), literature(seed)
    for pmid in range(100, 130):
        year = rng.choice([2000, 2005, AS_OF, 2010, None])
        for bait in rng.sample(range(40), 2):
            for prey in rng.choices(range(40), k=rng.choice([1, 4, 40])):
                one, other = rng.sample([f"c{bait:03}", f"c{prey:03}"], 2)
                predicate = rng.choice(["INTERACTS_WITH", "CAUSES", "NEG_CAUSES"])
                predications.append((one, predicate, other, pmid, year))
    return predications, mentions


@pytest.mark.parametrize(("seed", "min_evidence"), [(0, 1), (1, 1), (2, 2)])
def test_reports_are_the_formulas(tmp_path, seed, min_evidence):
    predications, mentions = pull_downs(seed)
    study = study_of(tmp_path, *write_literature(tmp_path, predications, mentions))
    study = replace(study, scope=Scope(AS_OF, min_evidence=min_evidence))
    snapshot, ids = study.snapshot, ids_of(study)
    reports = Reports.of(study.counting, snapshot)

    _, linking = contexts_by_hand(predications, mentions, AS_OF)
    stating, years = defaultdict(set), {row[3]: row[4] for row in predications}
    for row in predications:
        for link in contexts_by_hand([row], [], AS_OF)[1]:
            if len(linking[link]) >= min_evidence:
                stating[row[3]].add(link)
    fans = Counter((pmid, one) for pmid, links in stating.items() for one, _ in links)

    def borne_out(pmid, link):
        if link not in stating[pmid]:
            return 0.3
        repeated = sum(len(linking[other]) > 1 for other in stating[pmid]) / 2
        return (repeated + 1.5) / (len(stating[pmid]) / 2 + 5)

    def narrowness(pmid, link, closeness):
        if link not in stating[pmid]:
            return closeness / len(linking[link])
        return (fans[pmid, link[0]] * fans[pmid, link[1]]) ** -0.5

    links = [(ids[one], ids[other]) for one, other in zip(snapshot.owners, snapshot.neighbours)]
    assert reports.borne_out() == pytest.approx(
        [sum(borne_out(pmid, link) for pmid in linking[link]) for link in links]
    )
    assert reports.narrowness() == pytest.approx(
        [
            sum(narrowness(pmid, link, closeness) for pmid in linking[link])
            for link, closeness in zip(links, snapshot.closeness)
        ]
    )

    played = Counter()
    for pmid, stated in stating.items():
        for one, other in stated:
            own, far, fresh = fans[pmid, one], fans[pmid, other], 0.6 ** (AS_OF - years[pmid])
            if own > 2 * far:
                played.update({("bait", one): 1 / own, ("fresh bait", one): fresh / own})
            if far > 2 * own:
                played.update({("prey", one): 1, ("fresh prey", one): fresh})
                played["prey among many", one] += far > 20
    for part, times in zip(PARTS, reports.parts(), strict=True):
        assert times.any() or min_evidence > 1
        assert times == pytest.approx([played[part, concept] for concept in ids])


def test_a_graph_of_mentions_alone_has_no_reports(tmp_path):
    study = study_of(tmp_path, *write_literature(tmp_path, [], literature(0)[1]))
    reports = Reports.of(study.counting, study.snapshot)
    assert reports.borne_out() == pytest.approx(0.3 * study.snapshot.documents)
    assert reports.narrowness() == pytest.approx(study.snapshot.closeness)
    assert not any(times.any() for times in reports.parts())
