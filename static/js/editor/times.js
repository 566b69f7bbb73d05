// Formats, parses and compares times in seconds.

export const clamp = (value, minimum, maximum) => Math.max(minimum, Math.min(value, maximum));
export const roundTime = (seconds) => Math.round(seconds * 1000) / 1000;
export const hasOverlap = (first, second) => first.start < second.end && second.start < first.end;

const padNumber = (value) => String(value).padStart(2, "0");

/** Return M:SS, or H:MM:SS from one hour on. */
export function formatTime(seconds) {
  const minutes = Math.floor(seconds / 60);
  const prefix = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${padNumber(minutes % 60)}`;
  return `${prefix}:${padNumber(Math.floor(seconds % 60))}`;
}

export function formatPreciseTime(seconds) {
  const hundredths = Math.round(seconds * 100);
  return `${formatTime(Math.floor(hundredths / 100))}.${padNumber(hundredths % 100)}`;
}

/** Return NaN unless `text` is seconds, M:SS or H:MM:SS. Arabic digits and a decimal comma are accepted. */
export function parseTime(text) {
  const folded = text.trim().replace(/[٠-٩]/g, (digit) => digit.charCodeAt(0) % 16).replace(/[,٫]/, ".");
  if (!/^(\d+:){0,2}\d+(\.\d+)?$/.test(folded)) return NaN;
  return folded.split(":").reduce((total, part) => 60 * total + Number(part), 0);
}
