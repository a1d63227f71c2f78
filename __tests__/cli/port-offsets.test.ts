import { assignPortOffsets } from '../../lib/cli/port-offsets';

test("a user's package keeps its offset, and the built-in one that had it moves to the end", () => {
  const packages = [
    { name: 'a', portOffset: 1, isBuiltIn: true },
    { name: 'b', portOffset: 4, isBuiltIn: true },
    { name: 'c', portOffset: 1, isBuiltIn: false },
    { name: 'd', isBuiltIn: false },
  ];
  expect(assignPortOffsets(packages)).toEqual([6, 4, 1, 5]);
});
