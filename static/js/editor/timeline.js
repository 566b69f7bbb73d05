// A canvas on which time runs from left to right.

const BAR_STEP = 2; // Pixels.
const MIN_FULL_SCALE = 8; // A quiet recording is magnified up to this peak value.

export class Timeline {
  start = 0;
  duration = 1;

  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
  }

  get end() {
    return this.start + this.duration;
  }

  /** Read the size and the colors, which forces a layout. Call it only when they may have changed. */
  measure() {
    const style = getComputedStyle(this.canvas);
    const names = ["link", "accent", "text", "text-muted", "rule", "highlight", "success", "danger", "surface-muted"];
    this.colors = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.font = `12px ${style.fontFamily}`;
  }

  getX(time) {
    return ((time - this.start) / this.duration) * this.width;
  }

  getTime(event) {
    return this.start + ((event.clientX - this.canvas.getBoundingClientRect().left) / this.width) * this.duration;
  }

  clear() {
    this.context.clearRect(0, 0, this.width, this.height);
  }

  fillRange({ start, end }, color, { top = 0, height = this.height, alpha = 1 } = {}) {
    Object.assign(this.context, { fillStyle: this.colors[color], globalAlpha: alpha });
    this.context.fillRect(this.getX(start), top, Math.max(this.getX(end) - this.getX(start), 1), height);
    this.context.globalAlpha = 1;
  }

  drawLine(time, color, width = 1) {
    this.context.fillStyle = this.colors[color];
    this.context.fillRect(Math.round(this.getX(time) - width / 2), 0, width, this.height);
  }

  /** Draw `text` from `time` on, and return the x coordinate at which it ends. */
  drawText(text, time, y, color) {
    const x = this.getX(time) + 2;
    this.context.fillStyle = this.colors[color];
    this.context.fillText(text, x, y);
    return x + this.context.measureText(text).width + 1;
  }

  drawPeaks(peaks, color, top, height) {
    const fullScale = peaks.reduce((first, second) => Math.max(first, second), MIN_FULL_SCALE);
    this.context.fillStyle = this.colors[color];
    for (let x = 0; x < this.width; x += BAR_STEP) {
      let index = Math.floor((x / this.width) * peaks.length);
      let peak = peaks[index];
      while (++index < ((x + BAR_STEP) / this.width) * peaks.length) peak = Math.max(peak, peaks[index] ?? 0);
      const barHeight = Math.max((peak / fullScale) * height, 1);
      this.context.fillRect(x, top + (height - barHeight) / 2, BAR_STEP - 0.5, barHeight);
    }
  }
}
