/** A client on the real clock seems to wait `scale` times as long as it does. */
export function fastClockNote(scale = 1): string | undefined {
  if (scale === 1) return undefined;
  return (
    `Waits were judged on the clock that runs ${scale} times as fast. That is true only of a client ` +
    `whose own clock does too, as under: faketime -f '+0 x${scale}' COMMAND`
  );
}
