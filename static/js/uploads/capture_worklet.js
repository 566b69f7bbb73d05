// Converts the input to 24-bit PCM on the audio thread, and posts it with its peaks 20 times a second.

const SAMPLE_SIZE = 3;
const FULL_SCALE = 2 ** 23;
const RENDER_QUANTUM = 128;

registerProcessor("capture", class extends AudioWorkletProcessor {
  constructor({ channelCount }) {
    super();
    this.channelCount = channelCount;
    this.blockSize = Math.ceil(sampleRate / 20 / RENDER_QUANTUM) * RENDER_QUANTUM * channelCount * SAMPLE_SIZE;
    this.startBlock();
  }

  startBlock() {
    this.bytes = new Uint8Array(this.blockSize);
    this.peaks = new Array(this.channelCount).fill(0);
    this.offset = 0;
  }

  process([channels]) {
    if (channels.length !== this.channelCount) return true;
    for (let index = 0; index < channels[0].length; index++) {
      for (let channel = 0; channel < channels.length; channel++) {
        const sample = channels[channel][index];
        const value = Math.max(Math.min(Math.round(sample * FULL_SCALE), FULL_SCALE - 1), -FULL_SCALE);
        this.peaks[channel] = Math.max(this.peaks[channel], Math.abs(sample));
        this.bytes[this.offset++] = value;
        this.bytes[this.offset++] = value >> 8;
        this.bytes[this.offset++] = value >> 16;
      }
      if (this.offset === this.blockSize) {
        this.port.postMessage({ bytes: this.bytes, peaks: this.peaks }, [this.bytes.buffer]);
        this.startBlock();
      }
    }
    return true;
  }
});
