"""The Python API: a method for each command."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self, Unpack

from numpy.typing import NDArray

from lbdgraph import browser, keywords, places
from lbdgraph.discovery import answers, models, names
from lbdgraph.discovery.question import Question, ask
from lbdgraph.discovery.registry import make_scorer
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError, at_least, one_of
from lbdgraph.login import Login
from lbdgraph.options import (
    Fetching,
    File,
    LineChanges,
    ModelChanges,
    Names,
    PsiChanges,
    RankerChanges,
    Reading,
    Scope,
    listed,
    split,
)
from lbdgraph.progress import Progress, silent
from lbdgraph.report.graphs import as_cypher, as_graphml
from lbdgraph.report.page import as_html
from lbdgraph.results import (
    Browser,
    Built,
    Concept,
    Discovery,
    EvidenceRow,
    Loaded,
    Rows,
    Similar,
    Status,
)
from lbdgraph.server import LocalServer
from lbdgraph.session import Session
from lbdgraph.snapshot.evidence import UNDATED
from lbdgraph.store import Batch, State, hypotheses
lazy from lbdgraph.evaluation.experiment import Experiment, run
lazy from lbdgraph.loaders.backup import back_up, restore
lazy from lbdgraph.loaders.export import export
lazy from lbdgraph.loaders.loading import changed_by, load


def connect(
    graph: str | None = None, *, login: Login | None = None, progress: Progress = silent
) -> Graph:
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
        *files: File,
        name: str | None = None,
        dry_run: bool = False,
        build: bool = False,
        **options: Unpack[keywords.Load],
    ) -> Loaded:
        """Load files, folders or a `pubmed` query as one batch: all of it, or none."""
        reading, fetching = split(options, Reading, Fetching)
        loaded = load(
            self._session, [Path(file) for file in files], name, reading, fetching, dry_run
        )
        if build and not dry_run:
            loaded.notes.append(f"Built: {', '.join(built.model for built in self.build())}.")
        return loaded

    def batches(self, name: str | None = None, *, top: int | None = None) -> Rows[Any]:
        """The finished batches in the order of loading; or what one changed, new links first."""
        at_least(0, top=top)
        if name is None:
            batches = self._session.state().batches
            return Rows(batches[: top or None], [] if batches else ["There are no batches."])

        return changed_by(self._session, name, 20 if top is None else top)

    def backup(self, file: File) -> list[Batch]:
        """Save every batch and the models' settings in a new zip file."""
        return back_up(self._session, Path(file))

    def restore(self, file: File) -> list[Batch]:
        """Fill this graph, which must be empty, from a backup."""
        return restore(self._session, Path(file))

    def export(self, folder: File) -> dict[str, int]:
        """Write CSV tables that `load` reads back. Returns the rows in each."""
        return export(self._session, Path(folder))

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
        found = found[names.of_types(evidence, listed(type))[found]]
        shown = names.concepts(evidence, found[: top or None])
        return Rows(shown, [f"{len(shown):,} of {len(found):,} concepts."])

    def build(
        self, model: str | None = None, *, reset: bool = False, **settings: Unpack[keywords.Build]
    ) -> Rows[Built]:
        """Build "psi", "line", "ranker" or all three, and store the vectors on the nodes."""
        groups = split(settings, ModelChanges, PsiChanges, LineChanges, RankerChanges)
        changes = {
            name: value
            for group in groups
            for name, value in asdict(group).items()
            if value not in (None, ())
        }
        kinds = models.kinds_of(model, changes.pop("space", None))
        warm, device = changes.pop("warm_start"), changes.pop("device", "auto")
        self._session.evidence(self._session.state())
        with self._session.writing() as ingest:
            state = ingest.state()
            study = models.changed(self._study(state), kinds, changes, reset)
            study = models.warmed(study, self._session.store, state) if warm else study
            rows = Rows(models.build(study, kind, device) for kind in kinds)
            for built in rows:
                if not models.is_stored(state, built.model, built.settings):
                    models.store(ingest.writer, study, built, state.version)
            return rows

    def vectors(self, kind: str = "line") -> tuple[list[str], NDArray[Any]]:
        """Concept ids and their "line", "psi_binary" or "psi_complex" vectors, as on the nodes."""
        study = self._study(self._session.state())
        return study.ids(), models.as_on_nodes(
            study, one_of(models.VECTORS, kind, "kind of vector")
        ).copy()

    def discover(
        self,
        source: Names | None = None,
        target: str | None = None,
        *,
        top: int = 20,
        paths: int = 3,
        scorer: str = "default",
        **options: Unpack[keywords.Discover],
    ) -> Rows[Discovery]:
        """What might be linked to `source`; or, given a `target`, through what."""
        question = Question.of(source, target, top, paths, scorer, options)
        keeping = question.keeping
        for file in filter(None, (keeping.report, keeping.graphml)):
            Path(file).parent.stat()  # a slip should not wait for training
        state, rows = self._session.undisturbed(
            lambda state, store: (state, ask(store, self._study(state, question.scope), question))
        )
        settings = question.settings | {"graph_version": state.version}
        if keeping.save is not None:
            with self._session.writing() as ingest:
                hypotheses.save(ingest.writer, keeping.save, rows, settings)
        if keeping.report:
            Path(keeping.report).write_text(
                as_html(rows, settings, state.batches), encoding="utf-8"
            )
        if keeping.graphml:
            Path(keeping.graphml).write_text(as_graphml(rows), encoding="utf-8")
        return rows

    def draw(self, found: Sequence[Discovery]) -> str:
        """A query that draws an answer in Neo4j Browser."""
        return as_cypher(found)

    def evidence(
        self, one: str, other: str, *, top: int = 0, **options: Unpack[keywords.Evidence]
    ) -> Rows[EvidenceRow]:
        """The documents behind the link between two concepts, and against it, oldest first."""
        at_least(0, top=top)
        (scope,) = split(options, Scope)
        rows = self._session.undisturbed(
            lambda state, store: answers.evidence(store, self._study(state, scope), one, other)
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
        study = self._study(self._session.state(), Scope(as_of))
        source = answers.locate(study, concept)
        return answers.similar(make_scorer(study, by), source, listed(type), top)

    def evaluate(self, **options: Unpack[keywords.Evaluate]) -> Rows[Any]:
        """Judge scorers by the links that came after `as_of`, or by a `relation` held out."""
        experiment = Experiment.of(options)
        return run(self._study(self._session.state(), experiment.scope), experiment)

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

    def login(self) -> Login:
        """What another driver needs to reach this graph."""
        return self._session.store.login

    def browser(self) -> Browser:
        """Start the server if need be, and write the files that Browser imports."""
        login, kit = self.login(), map(str, browser.write_kit(places.home() / "browser"))
        favourites, style, tour = kit
        if login.browser is None:
            return Browser(None, login.uri, login.username, None, favourites, style, tour)
        tour = f":play {login.browser.partition('?')[0]}{browser.TOUR}"
        return Browser(
            login.browser, login.uri, login.username, login.password, favourites, style, tour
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

    def _study(self, state: State, scope: Scope | None = None) -> Study:
        session, scope = self._session, scope or Scope()
        return Study(
            session.evidence(state),
            session.cache(state),
            scope,
            models.chosen_settings(state),
            session.progress,
            models.recalling(session.store, state),
        )
