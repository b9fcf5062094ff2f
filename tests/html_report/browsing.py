"""What the tests in a browser share."""

import random

from pmml_assoc import Transactions, mine

GROCERIES = [
    "ham",
    "hamburger meat",
    "whole milk",
    "buttermilk",
    "fruit/vegetable juice",
    "eggs",
    "tea",
    "jam",
]


def ready(page):
    page.wait_for_selector("body[aria-busy=false]")
    return page


def column(page, section, number):
    return page.locator(f"#{section} .listing > tbody > tr > td:nth-child({number})").all_inner_texts()


def verdicts(page):
    return page.locator(".verdict strong").all_inner_texts()


def found_ids(page):
    """The ids of all the rules that the filters let through."""
    while (more := page.locator("#rules .more button")).count():
        more.last.click()
    return set(column(page, "rules", 1))


def grocery_baskets(seed, count=300):
    chance = random.Random(seed)
    baskets = [[item for item in GROCERIES if chance.random() < 0.4] for _ in range(count)]
    return Transactions.from_baskets(
        [[*basket, "bread"] if "jam" in basket else basket for basket in baskets]
    )


def grocery_model():
    return mine(grocery_baskets(1), min_support=0.05, min_confidence=0.4)
