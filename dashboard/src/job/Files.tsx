import type { JobView } from "#calls";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useCall } from "../gateway/useCall";
import { Choice } from "../parts/Controls";
import { LIVE } from "../parts/jobs";
import { Empty, Loaded } from "../parts/Loaded";
import { Card } from "../parts/Page";
import { visible, visibleLines } from "../parts/text";
import { decodeBase64, useOutput } from "./useOutput";

type Shown = "Output" | "Errors" | "Script";

/** The job's output, errors and script, one at a time. */
export function Files({ job, allowed }: { job: JobView; allowed: boolean }) {
  const [shown, setShown] = useState<Shown>("Output");
  if (!allowed || job.options.interactive === "true") {
    return (
      <Card title="Output">
        <Empty>
          {allowed
            ? "This job is interactive, so its output goes to its terminal."
            : `Only ${visible(job.owner.name)} and admins may read this job's output and script.`}
        </Empty>
      </Card>
    );
  }
  const { output, error, script } = job.files;
  const choices = { Output: "Output", ...(error !== output && { Errors: "Errors" }), Script: "Script" };
  return (
    <Card
      title={shown}
      status={
        <code class="muted wraps">{visible({ Output: output, Errors: error, Script: script ?? "" }[shown])}</code>
      }
      actions={<Choice<Shown> label="File" of={choices} value={shown} onChange={setShown} />}
    >
      {shown === "Script" ? <Script id={job.id} /> : <Output key={shown} job={job} stderr={shown === "Errors"} />}
    </Card>
  );
}

function Script({ id }: { id: number }) {
  return (
    <Loaded of={useCall("ReadScript", { id })}>
      {({ bytes }) => (
        <pre class="file" tabIndex={0}>
          {visibleLines(new TextDecoder().decode(decodeBase64(bytes)))}
        </pre>
      )}
    </Loaded>
  );
}

function Output({ job, stderr }: { job: JobView; stderr: boolean }) {
  const tail = useOutput(job.id, stderr, job.restarts);
  const box = useRef<HTMLPreElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (atEnd.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [tail.data?.text]);
  const onScroll = () => {
    if (box.current) atEnd.current = box.current.scrollHeight - box.current.scrollTop - box.current.clientHeight < 8;
  };
  return (
    <Loaded of={tail}>
      {({ text, cut }) =>
        text === "" ? (
          <Empty>
            {LIVE.includes(job.phase)
              ? "Nothing yet. Lines appear here as they are written."
              : "The job wrote nothing here."}
          </Empty>
        ) : (
          <>
            {cut && (
              <p class="muted">
                This is only the end. For all of it:{" "}
                <code>
                  karve logs {stderr && "--stderr "}
                  {job.id}
                </code>
              </p>
            )}
            <pre class="file" ref={box} tabIndex={0} onScroll={onScroll}>
              {asOnTerminal(text)}
            </pre>
          </>
        )
      }
    </Loaded>
  );
}

/** Drops colours, and keeps only the last state of a progress bar. Every other escape is shown. */
function asOnTerminal(text: string): string {
  const lines = text
    .replace(/\p{Cc}\[[\d;]*[mK]/gu, (code) => (code.startsWith("\x1b") ? "" : code))
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "");
  return visibleLines(lines.join("\n"));
}
