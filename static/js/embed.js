// The embedded player.

import "./media_session.js";
import { openRequestedRange } from "./timeline.js";

openRequestedRange();
