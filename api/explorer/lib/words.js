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
  expired: "Expired",
};

export const KINDS = {
  identity: "Identity",
  attribute: "Attribute",
  relationship: "Relationship",
  preference: "Preference",
  instruction: "Instruction",
  role: "Role",
  event: "Event",
  plan: "Plan",
  project_fact: "Project fact",
};

export const where = (venue) =>
  Object.entries(venue ?? {}).map((part) => part.join(" ")).join(", ") || "everywhere";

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

export function held({ since, until, expires_at }) {
  if (until) return `${day(since)} to ${day(until)}`;
  return expires_at ? `Expires ${day(expires_at)}` : `Since ${day(since)}`;
}

export const whom = (observer, target) => (observer === target ? "themselves" : target);
