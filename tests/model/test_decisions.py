"""Any order of decisions, saves and deaths leaves every acknowledged decision in force."""

import csv
import io
import os
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import seedner
from seedner import Answer
from seedner.active.session import Session
from seedner.model.changes import RuleChange

SEEDS = {"A": ["Lima", "Milan", "007"], "B": ["Ada", "Basil"]}
GIVEN = {name: label for label, names in SEEDS.items() for name in names}
NAMES = st.sampled_from([*GIVEN, "Oslo", "Quito", "basil"])
LABELS = st.sampled_from(["A", "B", "OTHER"])
WRITERS = st.integers(0, 1)
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")


class Decisions(RuleBasedStateMachine):
    """The oracle is the acts, each a name or a pattern with its new label, and the set of the undone."""

    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.path = Path(self.scratch.name, "model")
        # Drawing the report would take most of the time.
        self.plain = mock.patch("seedner.api._render_report", return_value=b"")
        self.plain.start()
        self.acts, self.undone, self.copies = {}, set(), []
        self.learn_again()
        self.writers = [Session(self.path), Session(self.path)]

    def teardown(self):
        self.plain.stop()
        self.scratch.cleanup()

    def acknowledge(self, subject, label):
        self.acts[len(seedner.decisions(self.path))] = subject, label

    @rule(writer=WRITERS, name=NAMES, label=LABELS)
    def answer(self, writer, name, label):
        self.writers[writer].answer([Answer(name, label)])
        self.acknowledge(name, label)

    @rule(writer=WRITERS, word=st.sampled_from(["in", "to"]), weight=st.sampled_from([0.5, 1.0, None]))
    def change_a_rule(self, writer, word, weight):
        self.writers[writer].decide([RuleChange(f"{word} @ENTITY", "A", weight)])
        self.acknowledge(f"{word} @ENTITY", weight)

    @rule()
    def open_the_lexicon(self):
        self.writers[0].update()
        rows = list(csv.reader(io.StringIO((self.path / "lexicon.csv").read_text("utf-8"))))
        # Two copies of one edition count as one window, whose edits are each taken once.
        if all(rows[1][7] != copy[1][7] for copy, _ in self.copies):
            self.copies.append((rows, set()))

    @precondition(lambda self: self.copies)
    @rule(data=st.data(), name=NAMES, label=LABELS | st.none(), writer=WRITERS)
    def save_a_copy_from_a_spreadsheet(self, data, name, label, writer):
        rows, edited = data.draw(st.sampled_from(self.copies))
        row = next((row for row in rows if row[0] == name), None)
        deletable = row and row[1] != "OTHER" and len(rows) > 4 and row is not rows[1] and len(edited) < 2
        edits = name not in edited and (label != (row or [0, 0])[1] if label else deletable)
        # Two rows that swap labels can look like a sorted column, which is held back.
        if edits := edits and not (label and row and any(old[0] in edited for old in rows)):
            edited.add(name)
            if label is None:
                rows.remove(row)
            elif row:
                row[1] = label
            else:
                rows.append([name, label])
        with (self.path / "lexicon.csv").open("w", newline="") as file:
            csv.writer(file).writerows([row[0].lstrip("0"), *row[1:]] for row in rows)
        if edits:
            self.acknowledge(name, label)
            self.labels_are_those_decided()
        self.writers[writer].decide([])

    @precondition(lambda self: self.acts.keys() - self.undone)
    @rule(data=st.data(), writer=WRITERS)
    def undo(self, data, writer):
        number = data.draw(st.sampled_from(sorted(self.acts.keys() - self.undone)))
        self.writers[writer].undo(number)
        self.undone.add(number)

    @rule(writer=WRITERS)
    def update(self, writer):
        self.writers[writer].update()

    @rule()
    def learn_again(self):
        seedner.learn("Ada went to Lima.", SEEDS, method="match", previous=self.path).save(self.path)

    @rule(name=NAMES, label=LABELS, step=st.integers(0, 130))
    def die_while_answering(self, name, label, step):
        before = len(seedner.decisions(self.path))
        if not os.fork():
            steps = iter(range(step))
            sys.addaudithook(lambda *_: next(steps, None) is None and os._exit(1))
            try:
                seedner.answer(self.path, {name: label})
            finally:
                os._exit(0)
        finished = os.wait()[1] == 0
        if len(seedner.decisions(self.path)) > before:
            self.acknowledge(name, label)
        else:
            assert not finished

    @rule()
    def die_halfway_through_a_line(self):
        with (self.path / "decisions.jsonl").open("a") as journal:
            journal.write('{"number": 99, "source": "ans')

    @invariant()
    def labels_are_those_decided(self):
        expected = GIVEN | dict(act for number, act in self.acts.items() if number not in self.undone)
        for model in (seedner.load(self.path), self.writers[1].model):
            found = {e.name: e.label for e in model.lexicon} | {str(r.pattern): r.weight for r in model.rules}
            assert found == {subject: label for subject, label in expected.items() if label}


TestDecisions = Decisions.TestCase
TestDecisions.settings = settings(max_examples=20, stateful_step_count=20, deadline=None)
