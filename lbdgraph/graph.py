"""The Python API: a method for each command."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from lbdgraph.discovery import answers, models, names
from lbdgraph.discovery.registry import make_scorer
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError, at_least, one_of
from lbdgraph.evaluation import time_slice
from lbdgraph.evaluation.time_slice import Evaluation
from lbdgraph.login import Login
from lbdgraph.progress import Progress, silent
from lbdgraph.results import Built, Concept, Discovery, EvidenceRow, Rows, Similar, Status
from lbdgraph.scorers.future import Future
from lbdgraph.server import LocalServer
from lbdgraph.session import Session
from lbdgraph.snapshot.cut import LINKS
from lbdgraph.snapshot.evidence import UNDATED
from lbdgraph.store import Batch, State

if TYPE_CHECKING:
    from lbdgraph.loaders.ingest import Loaded

Names = str | Iterable[str]


def connect(
    graph: str | None = None, *, login: Login | None = None, progress: Progress = silent
) -> "Graph":
    """Open the local `graph`, or the server of `login` or NEO4J_URI, or the graph "default"."""
    remote = login or (Login.from_environment() if graph is None else None)
    return Graph(Session(remote or LocalServer(graph or "default", progress), progress))


class Graph:
    def __init__(self, session: Session) -> None:
        self._session = session

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnect. A local server stays up, for Browser and the next command."""
        self._session.close()

    @property
    def remote(self) -> Login | None:
        """The server in use, unless this is a local graph."""
        return self._session.where if isinstance(self._session.where, Login) else None

    def load(
        self,
        *files: str | os.PathLike[str],
        name: str | None = None,
        format: str | None = None,
        column: Mapping[str, str] | None = None,
        namespace: str | None = None,
        symmetric: Names = (),
    ) -> "Loaded":
        """Load files and folders as one batch: all of it, or none."""
        from lbdgraph.loaders.formats.options import ReadOptions
        from lbdgraph.loaders.ingest import read_batch

        options = ReadOptions(format, column or {}, namespace)
        paths = [Path(file) for file in files]
        with (
            read_batch(paths, options, _listed(symmetric), self._session.progress) as draft,
            self._session.writing() as ingest,
        ):
            return ingest.load(draft, name)

    def batches(self) -> Rows[Batch]:
        """The finished batches, in the order of loading."""
        return Rows(self._session.state().batches)

    def undo(self, name: str) -> Batch:
        """Take a batch out, and leave the graph as if it had never been loaded."""
        self._session.state().batch(name)
        with self._session.writing() as ingest:
            return ingest.undo(name)

    def find(self, text: str, *, type: Names = (), top: int = 20) -> Rows[Concept]:
        """Concepts with `text` in their id, name or a synonym."""
        at_least(0, top=top)
        evidence = self._session.evidence(self._session.state())
        found = names.find(evidence, text)
        found = found[names.of_types(evidence, _listed(type))[found]]
        shown = names.concepts(evidence, found[: top or None])
        return Rows(shown, [f"{len(shown):,} of {len(found):,} concepts."])

    def build(self, model: str | None = None, **settings: Any) -> Rows[Built]:
        """Build "psi", "line", "ranker" or all three, and store the vectors on the nodes."""
        wanted = [one_of(models.KINDS, model, "model")] if model else list(models.KINDS)
        self._session.evidence(self._session.state())
        with self._session.writing() as ingest:
            state = ingest.state()
            study = self._study(state)
            study = replace(study, settings=models.changed(study.settings, wanted, settings))
            rows = Rows(models.build(study, one) for one in wanted)
            for built in rows:
                stored = state.models.get(built.model)
                if not stored or (stored.settings, stored.graph_version) != (
                    built.settings,
                    state.version,
                ):
                    models.store(ingest.writer, study, built, state.version)
            return rows

    def discover(
        self,
        source: str,
        target: str | None = None,
        *,
        as_of: int | None = None,
        type: Names = (),
        top: int = 20,
        paths: int = 3,
        scorer: str = "default",
        aggregate: str = "min",
        accumulate: str = "sum",
        links: str = "all",
    ) -> Rows[Discovery]:
        """What might be linked to `source`; or, given a `target`, through what."""
        at_least(0, top=top, paths=paths)

        def answer(state: State) -> Rows[Discovery]:
            study, store = self._study(state, as_of, links), self._session.store
            ends = [answers.locate(study, text) for text in (source, target) if text is not None]
            names.of_types(study.evidence, _listed(type))  # a slip should not wait for training
            chosen = make_scorer(study, scorer, aggregate, accumulate)
            if target is None:
                return answers.targets(store, chosen, ends[0], _listed(type), top, paths)
            return answers.intermediates(store, chosen, ends[0], ends[1], _listed(type), top)

        return self._session.undisturbed(answer)

    def evidence(
        self, one: str, other: str, *, as_of: int | None = None, links: str = "all", top: int = 0
    ) -> Rows[EvidenceRow]:
        """The documents behind the link between two concepts, and against it, oldest first."""
        at_least(0, top=top)
        rows = self._session.undisturbed(
            lambda state: answers.evidence(
                self._session.store, self._study(state, as_of, links), one, other
            )
        )
        return Rows(rows[: top or None], rows.notes)

    def similar(
        self,
        concept: str,
        *,
        by: str = "line",
        as_of: int | None = None,
        type: Names = (),
        top: int = 20,
    ) -> Rows[Similar]:
        """The nearest concepts by "line" or "psi", linked or not."""
        at_least(0, top=top)
        by = one_of(["line", "psi"], by, "kind of vector")
        study = self._study(self._session.state(), as_of)
        source = answers.locate(study, concept)
        return answers.similar(make_scorer(study, by), source, _listed(type), top)

    def evaluate(
        self,
        *,
        as_of: int,
        scorer: Names = "default",
        aggregate: str = "min",
        accumulate: str = "sum",
        sample: int | None = None,
        seed: int = 0,
        links: str = "all",
    ) -> Rows[Evaluation]:
        """Rank as of a year, and judge each scorer by the links that came after."""
        at_least(1, sample=sample)
        at_least(0, seed=seed)
        study = self._study(self._session.state(), as_of, links)
        future = Future.between(study.snapshot, study.at(None).snapshot)
        queries = time_slice.queries_of(study, future, sample, seed)
        scorers = [make_scorer(study, name, aggregate, accumulate) for name in _listed(scorer)]
        return Rows(time_slice.evaluate(study, future, queries, scorers), answers.left_out(study))

    def status(self) -> Status:
        """The server and what it holds. This never starts one."""
        where = self._session.where
        if isinstance(where, Login):
            status = Status(where.database or "the server's default", "remote", where.uri)
        elif not where.exists() or where.process() is None:
            return Status(where.name, "stopped" if where.exists() else "not created")
        else:
            login = self._session.store.login
            status = Status(where.name, "running", login.uri, login.browser, str(where.login_file))
        state = self._session.state()
        status = replace(
            status,
            version=state.version,
            batches=len(state.batches),
            concepts=0,
            documents=0,
            loading=next((batch.name for batch in state.unfinished), None),
            models={
                kind: "current" if m.graph_version == state.version else "outdated"
                for kind, m in state.models.items()
            },
        )
        if not state.batches:
            return status
        evidence = self._session.evidence(state)
        years = evidence.years[evidence.years != UNDATED]
        first, last = (int(years.min()), int(years.max())) if len(years) else (None, None)
        return replace(
            status,
            concepts=len(evidence.keys),
            documents=len(evidence.years),
            first_year=first,
            last_year=last,
        )

    def start_server(self, *, bolt_port: int | None = None, http_port: int | None = None) -> Status:
        at_least(1, bolt_port=bolt_port, http_port=http_port)
        self._local().start(bolt_port, http_port)
        self.close()
        return self.status()

    def stop_server(self) -> bool:
        """Whether it was running."""
        self.close()
        return self._local().stop()

    def cypher(self, query: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run a query of your own, as Browser would."""
        self._session.state(wait=True)
        return [record.data() for record in self._session.store.run(query, parameters)]

    def _local(self) -> LocalServer:
        if isinstance(self._session.where, Login):
            raise LbdgraphError(
                f"{self._session.where.uri} is not lbdgraph's to start or stop.\n"
                "For a local graph, give --graph or unset NEO4J_URI."
            )
        return self._session.where

    def _study(self, state: State, as_of: int | None = None, links: str = "all") -> Study:
        session = self._session
        links = one_of(LINKS, links, "kind of link")
        return Study(
            session.evidence(state),
            session.cache(state),
            as_of,
            links,
            models.chosen_settings(state),
            session.progress,
        )


def _listed(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else list(names)
