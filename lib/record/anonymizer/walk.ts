import {
  formatTree,
  JsonNumber,
  type JsonTree,
  scalarOf,
  tryParseTree,
} from '../../core/json-tree';
import { describesOnly } from '../../core/secret-names';
import type { ValueKind } from '../../documents/kinds/recording';
import { INHERITED_KINDS, isVersionKey, kindOfKey } from './key-rules';
import { EVERY_ELEMENT, matches, type PathRule, type TreePath } from './path-rules';

/** Where a value stands, and what its place says of it. */
export interface Spot {
  job: string;
  path: TreePath;
  /** The whole value is sensitive. */
  ruling?: { kind: ValueKind; reason: string; isCustom: boolean };
  isKept?: boolean;
  isVersion?: boolean;
}

export interface Visitor {
  scalar(text: string, isNumber: boolean, spot: Spot): string;
  key(key: string, owner: Map<string, JsonTree>, spot: Spot): string;
}

/** Copies a tree, passing each string, number and key through the visitor. */
export function walk(
  tree: JsonTree,
  spot: Spot,
  rules: readonly PathRule[],
  visitor: Visitor,
): JsonTree {
  if (Array.isArray(tree)) {
    const inner = descend(spot, EVERY_ELEMENT, rules);
    return tree.map((element) => walk(element, inner, rules, visitor));
  }
  if (tree instanceof Map) {
    const members = Array.from(tree, ([key, value]) => {
      const inner = descend(spot, key, rules);
      return [visitor.key(key, tree, inner), walk(value, inner, rules, visitor)] as const;
    });
    return new Map(members);
  }
  const text = scalarOf(tree);
  if (text === undefined) return tree;
  if (tree instanceof JsonNumber) return new JsonNumber(visitor.scalar(text, true, spot));

  // JSON inside a string has keys of its own to go by.
  const embedded = !spot.ruling && /^\s*[{[]/.test(text) ? tryParseTree(text) : undefined;
  if (embedded === undefined) return visitor.scalar(text, false, spot);
  const rewritten = formatTree(walk(embedded, spot, rules, visitor));
  return rewritten === formatTree(embedded) ? text : rewritten;
}

export function descend(outer: Spot, step: TreePath[number], rules: readonly PathRule[]): Spot {
  const { job } = outer;
  const path: TreePath = [...outer.path, step];
  const matching = rules.filter((rule) => matches(rule, path, job));
  for (const rule of matching) rule.hasMatched = true;

  const [rule] = matching;
  if (rule?.action === 'keep') return { job, path, isKept: true };
  if (rule) {
    const reason = `${rule.action} by ${rule.job === undefined ? '--anonymize' : 'its use in a path'}`;
    return { job, path, ruling: { kind: rule.action, reason, isCustom: true } };
  }
  if (step === EVERY_ELEMENT || outer.isKept || outer.ruling?.isCustom) return { ...outer, path };

  const kind = kindOfKey(step);
  if (kind) return { job, path, ruling: { kind, reason: `${kind} by key`, isCustom: false } };
  const inherits =
    outer.ruling && INHERITED_KINDS.includes(outer.ruling.kind) && !describesOnly(step);
  return inherits
    ? { job, path, ruling: outer.ruling }
    : { job, path, isVersion: isVersionKey(step) };
}
