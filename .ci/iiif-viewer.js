// Shows the manifest that the `manifest` query parameter names, with Ramp's default components.
import { IIIFPlayer, MediaPlayer, MetadataDisplay, StructuredNavigation, Transcript } from "@samvera/ramp";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import "video.js/dist/video-js.css";
import "@samvera/ramp/dist/ramp.css";

const manifestUrl = new URLSearchParams(location.search).get("manifest");
createRoot(document.getElementById("viewer")).render(
  createElement(
    IIIFPlayer,
    { manifestUrl },
    createElement(MediaPlayer),
    createElement(StructuredNavigation),
    createElement(Transcript, { playerID: "iiif-media-player", manifestUrl }),
    createElement(MetadataDisplay),
  ),
);
