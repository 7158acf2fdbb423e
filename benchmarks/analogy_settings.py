"""Cross-validate the settings of the default analogy on Hetionet's diseases other than cancers.

Diseases that share treatments are held out together, or a model would only have to remember drugs.
"""

from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from lbdgraph.analogy.weights import AnalogySettings
from lbdgraph.discovery.analogy import ExactAnalogy
from lbdgraph.discovery.cues import relation_of
from lbdgraph.discovery.steering import listed
from lbdgraph.discovery.study import ModelSettings
from lbdgraph.options import Cues
from lbdgraph.scorers.measures import MAP, measure
from lbdgraph.scorers.ranking import ranks

from support import study_of
from timing import DATA

CHANGES = [
    {},
    {"kinships": 0},
    {"damping": 0.3},
    {"damping": 0.5},
    {"power": 0.5},
    {"power": 1},
    {"penalty": 0.1},
    {"penalty": 3},
]


def run(folder):
    study = study_of(folder, *sorted(DATA.glob("literature/hetionet/*.gz")))
    cancers = np.flatnonzero(listed(study, DATA / "literature/hetionet/cancers.txt"))
    relation, predications = relation_of(study, Cues("TREATS"), cancers), study.predications
    cues = relation.cues[~np.isin(relation.cues[:, 0], cancers)]
    withheld = np.isin(
        predications.statements[1], [predications.number(p) for p in ("TREATS", "PALLIATES")]
    )

    diseases = np.unique(cues[:, 0])
    treated = np.array([np.isin(relation.pool, cues[cues[:, 0] == one, 1]) for one in diseases])
    clusters, folds = (
        fcluster(linkage(treated, "average", "cosine"), 0.95, "distance"),
        [[] for _ in range(10)],
    )
    for cluster in np.argsort(-np.bincount(clusters)):
        min(folds, key=len).extend(np.flatnonzero(clusters == cluster))

    for change in CHANGES:
        tried = replace(
            study, withheld=withheld, settings=ModelSettings(analogy=AnalogySettings(**change))
        )
        found, precisions = 0, []
        for fold in folds:
            scorer = ExactAnalogy(
                tried, replace(relation, cues=cues[~np.isin(cues[:, 0], diseases[fold])])
            )
            for row in fold:
                scores = scorer.targets(int(diseases[row]), relation.pool).scores
                found += (ranks(scores)[treated[row]] <= 60).sum()
                precisions.append(measure(scores[None], np.flatnonzero(treated[row]))[0, MAP])
        print(
            f"{change or 'as chosen'}: {found} of {len(cues)} found, MAP {np.mean(precisions):.2f}"
        )
