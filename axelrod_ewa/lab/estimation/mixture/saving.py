"""Estimated mixtures in a file, with their plays and all that the search found."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any

from axelrod_ewa.lab.estimation.labels import saveable_column, saveable_label
from axelrod_ewa.lab.estimation.mixture.covariates import Covariates
from axelrod_ewa.lab.estimation.mixture.model import MixtureModel
from axelrod_ewa.lab.estimation.mixture.search import Maximum
from axelrod_ewa.lab.estimation.mixture.specification import Group, Specification
from axelrod_ewa.lab.mixed_strategy import MixedStrategy
from axelrod_ewa.lab.reading.histories import as_histories
from axelrod_ewa.lab.strategies import Candidate
from axelrod_ewa.machines.files import machine_from_json, machine_to_json

Fitted = tuple[MixtureModel, Maximum]


def mixtures_to_values(mixtures: Sequence[Fitted], covariates: Covariates) -> dict[str, Any]:
    levels = {
        name: labels and [*map(saveable_label, labels)]
        for name, labels in covariates.levels.items()
    }
    return {"mixtures": [_to_values(*each) for each in mixtures], "covariate_levels": levels}


def mixtures_from_values(values: Mapping[str, Any]) -> tuple[list[Fitted], Covariates]:
    return [*map(_from_values, values["mixtures"])], Covariates(dict(values["covariate_levels"]))


def _to_values(model: MixtureModel, maximum: Maximum) -> dict[str, Any]:
    spec = model.specification
    assumed = {field.name: getattr(spec, field.name) for field in fields(spec)}
    assumed["strategies"] = {name: _to_json(each) for name, each in spec.strategies.items()}
    groups = []
    for label, histories, covariates in model.groups:
        plays = histories.rows.reset_index(drop=True)
        for name, column in histories.rows.items():
            plays[name] = saveable_column(column).reset_index(drop=True)
        groups.append({"label": saveable_label(label), "plays": plays, "covariates": covariates})
    return {"specification": assumed, "groups": groups, "maximum": maximum._asdict()}


def _from_values(values: Mapping[str, Any]) -> Fitted:
    assumed = dict(values["specification"])
    assumed["strategies"] = {
        name: _from_json(each) for name, each in dict(assumed["strategies"]).items()
    }
    groups = [
        Group(each["label"], as_histories(each["plays"]), each["covariates"])
        for each in values["groups"]
    ]
    return MixtureModel(Specification(**assumed), groups), Maximum(**values["maximum"])


def _to_json(strategy: Candidate) -> dict[str, Any]:
    if isinstance(strategy, MixedStrategy):
        return {"mixed": asdict(strategy)}
    return {"machine": machine_to_json(strategy)}


def _from_json(content: Mapping[str, Any]) -> Candidate:
    if "mixed" in content:
        return MixedStrategy(**content["mixed"])
    return machine_from_json(content["machine"])
