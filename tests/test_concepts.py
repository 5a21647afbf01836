"""The list of named concepts."""

import re
from importlib.resources import files

LINES = (files("resources") / "concepts.txt").read_text(encoding="utf-8").splitlines()
CONCEPTS = [line.removesuffix(" *") for line in LINES if line and not line.startswith("#")]


def test_there_are_enough_and_none_comes_twice():
    spelled_plainly = {re.sub(r"[ '-]", "", concept) for concept in CONCEPTS}
    assert len(spelled_plainly) == len(CONCEPTS) >= 2900


def test_each_is_plain_lower_case_words():
    assert [concept for concept in CONCEPTS if not re.fullmatch(r"[a-z0-9]+([ '-][a-z0-9]+)*", concept)] == []


def test_none_guesses_who_a_person_is_or_can_insult_them():
    unfit = {
        *("ape", "baboon", "chimpanzee", "gorilla", "monkey", "orangutan", "primate"),
        *("african", "arab", "asian", "caucasian", "indian", "latino"),
        *("christian", "hijab", "jewish", "monk", "muslim", "nun", "priest"),
        *("disabled", "fat", "patient", "pregnant", "sick", "wheelchair"),
        *("boy", "gay", "girl", "man", "transgender", "woman"),
        *("beggar", "criminal", "homeless", "prisoner", "protester"),
    }
    assert [concept for concept in CONCEPTS if unfit & set(concept.split())] == []
