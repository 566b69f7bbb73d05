// Opens an input of the sound card, with the browser's voice processing off.

const VOICE_PROCESSING = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

export async function listInputs() {
  return (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "audioinput");
}

/** `onBlock` receives 24-bit PCM `bytes` and each channel's `peaks`. `onEnded` tells of an unplugged device. */
export async function openInput(deviceId, onBlock, onEnded) {
  const audio = { ...VOICE_PROCESSING, channelCount: { ideal: 2 }, ...(deviceId && { deviceId: { exact: deviceId } }) };
  const stream = await navigator.mediaDevices.getUserMedia({ audio });
  const [track] = stream.getAudioTracks();
  const settings = track.getSettings();
  if (Object.keys(VOICE_PROCESSING).some((name) => settings[name])) {
    track.stop();
    throw new DOMException("", "NotSupportedError");
  }
  // At the device's own rate nothing is resampled. A large buffer survives a busy computer.
  const context = new AudioContext({ sampleRate: settings.sampleRate, latencyHint: "playback" });
  const channelCount = settings.channelCount ?? 2;
  await context.audioWorklet.addModule(new URL("capture_worklet.js", import.meta.url));
  const options = { channelCount, channelCountMode: "explicit", channelInterpretation: "discrete" };
  const node = new AudioWorkletNode(context, "capture", options);
  node.port.onmessage = ({ data }) => onBlock(data);
  // The node's output is silent. Connecting it keeps the graph running.
  context.createMediaStreamSource(stream).connect(node).connect(context.destination);
  track.addEventListener("ended", onEnded);
  await context.resume();
  return {
    deviceId: settings.deviceId,
    sampleRate: context.sampleRate,
    channelCount,
    close() {
      node.port.onmessage = null;
      track.stop();
      context.close();
    },
  };
}
