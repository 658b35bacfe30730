"""What a server holds: the current result, for reviewers and for visitors."""

import time
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from datetime import date
from functools import cached_property
from threading import Event, Lock, Thread
from typing import Self
from urllib.parse import unquote, urlsplit

from recon.config import ServerOptions, Settings
from recon.graph.store import opened
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation
from recon.normalise.lexicon import read_lexicon
from recon.pipeline.decide import checked_name
from recon.pipeline.edition import Edition, public_edition, public_tables, whole_edition
from recon.web.query_pool import QueryPool

_WATCH_SECONDS = 0.25


class View:
    """One edition with its store and its query processes. They close when the last request lets go of it."""

    def __init__(self, edition: Edition, options: ServerOptions, held: ExitStack) -> None:
        self.edition = edition
        self.graphs = held.enter_context(opened(edition.graphs))
        self.queries = held.enter_context(QueryPool(edition.graphs, options.query_seconds, options.query_megabytes))
        weakref.finalize(self, held.close)

    @cached_property
    def public_tables(self) -> Edition:
        """Over this view's graphs, so without the wait for a store of the visitors' own."""
        return public_tables(self.edition, self.edition.graphs, date.today())


class Site:
    def __init__(self, settings: Settings, options: ServerOptions, tell: Callable[[str], None]) -> None:
        self.settings, self.options, self.tell = settings, options, tell
        self.folder, self.lexicon = StoreFolder(settings.store), read_lexicon(settings.name_lists)
        self.ledger = self.folder.existing_ledger()
        self.owner = None if options.public else checked_name(options.who)
        self._stopped, self._starting = Event(), Lock()
        self._public: Future[View] | None = None
        self._open(options.public)

    def __enter__(self) -> Self:
        self._watcher = Thread(target=self._watch, daemon=True)
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._watcher.join(1)
        for view in self._views:
            view.queries.stop()

    def view(self, is_for_reviewer: bool, seconds: float) -> View:
        """Never one from before a withdrawal. Raises `TimeoutError` if no other is ready in time."""
        deadline = time.monotonic() + seconds
        while self._is_outdated():
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(_WATCH_SECONDS / 5)
        return self.whole if is_for_reviewer else self.visitors_view().result(seconds)

    def _is_outdated(self) -> bool:
        return bool(self.whole.edition.number < self.ledger.state().get("first_servable", 0))

    def visitors_view(self) -> Future[View]:
        """A private server builds it only when another site first asks a query."""
        with self._starting:
            if not self._public:
                self._public = Future()
                Thread(target=self._publish, args=(self.whole, self._public), daemon=True).start()
            return self._public

    @property
    def base_iri(self) -> str:
        edition = self.whole.edition
        return str(edition.run["base_iri"]) if edition.is_result else self.settings.base_iri

    @property
    def base_path(self) -> str:
        return unquote(urlsplit(self.base_iri).path).rstrip("/")

    @property
    def _views(self) -> list[View]:
        is_ready = self._public and self._public.done() and not self._public.exception()
        return [self.whole, *([self._public.result()] if is_ready and self._public else [])]

    def _open(self, with_visitors_view: bool) -> None:
        """Loads the new result before any request sees it."""
        with ExitStack() as held:
            generation = held.enter_context(self.folder.reading())
            whole = View(whole_edition(generation), self.options, held.pop_all())
        public: Future[View] | None = None
        if with_visitors_view:
            self._publish(whole, public := Future())
            public.result()
        with self._starting:
            self.whole, self._public = whole, public

    def _publish(self, whole: View, future: Future[View]) -> None:
        self.tell("Preparing what visitors see")
        held = ExitStack()
        # The whole view holds the generation's lock, so it must outlive this one.
        held.callback(lambda: whole)
        try:
            future.set_result(View(public_edition(whole.edition), self.options, held))
        except Exception as error:
            future.set_exception(error)

    def _newest(self) -> Generation | None:
        return self.folder.current("result") or self.folder.current("sources")

    def _watch(self) -> None:
        pause = _WATCH_SECONDS
        while not self._stopped.wait(pause):
            try:
                if (newest := self._newest()) and newest.number != self.whole.edition.number:
                    self._open(self.options.public and not self._is_outdated())
                    self.tell("Moved to the new result" if newest.is_result else "Moved to the new sources")
                pause = _WATCH_SECONDS
            except Exception as error:
                self.tell(f"Cannot move to the new result, and will try again in a minute: {error}")
                pause = 60
