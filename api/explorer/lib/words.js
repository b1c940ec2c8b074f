// How the API's terms, numbers and times are worded.

export const LEVELS = {
  explicit: "Observation",
  deductive: "Deduction",
  inductive: "Pattern",
  contradiction: "Contradiction",
};

export const ENDINGS = {
  superseded: "Superseded",
  retracted: "Retracted",
  premise_ended: "Premise ended",
  rejected: "Rejected",
  edited: "Edited",
};

export const number = (value) => value.toLocaleString("en");

export const counted = (count, one, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;

const format = (options) => (time) => new Date(time).toLocaleString("en-GB", options);
export const day = format({ dateStyle: "medium" });
export const moment = format({ dateStyle: "medium", timeStyle: "short" });
export const instant = format({ dateStyle: "medium", timeStyle: "medium" });

export function origin(belief) {
  const who = belief.stated_by;
  const origins = {
    self: `Said by ${who}`,
    world: `Said by ${who}`,
    hearsay: `Hearsay from ${who}`,
    stated: "Stated through the API",
    inferred: `Rests on ${counted(belief.source_ids.length, "belief")}`,
  };
  const isAnEdit = belief.attribution === "stated" && belief.source_ids.length;
  return isAnEdit ? "Put right by a user" : origins[belief.attribution];
}

export const held = (belief) =>
  belief.until ? `${day(belief.since)} to ${day(belief.until)}` : `Since ${day(belief.since)}`;

export const whom = (observer, target) => (observer === target ? "themselves" : target);
