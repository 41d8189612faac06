/** How a flow gets to a worker: as the text of its file, which is parsed again there. */
import { FlowFile, type Flow, type VersionSetting } from '../../flow/flow';

export interface FlowRequest {
  readonly text: string;
  readonly version: VersionSetting;
  /** Which of the file's flows. */
  readonly flowIndex: number;
}

export function flowRequestOf(file: FlowFile, flow: Flow): FlowRequest {
  return { text: file.text, version: flow.versionSetting, flowIndex: file.flows.indexOf(flow) };
}

export function requestedFlow(
  { text, version, flowIndex }: FlowRequest,
  file = new FlowFile(text, version),
): { file: FlowFile; flow: Flow } {
  const flow = file.flows[flowIndex];
  if (!flow) throw new Error('There is no flow to run.');
  return { file, flow };
}
