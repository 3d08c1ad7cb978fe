import "./submit.css";
import type { Forecast, Submitted } from "#calls";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { call, CallError, retryKey } from "../gateway/call";
import { useCall } from "../gateway/useCall";
import { duration, hostList, moment, plural } from "../parts/format";
import { Failed, Loaded, Notice } from "../parts/Loaded";
import { Card, Page } from "../parts/Page";
import { visible, visibleLines } from "../parts/text";

const EXAMPLE = `#!/bin/bash
#SBATCH --job-name=hello
#SBATCH --ntasks=1
#SBATCH --time=10:00

srun hostname
`;

/** The draft outlives a visit to another page, and a reload, but not the tab. */
const DRAFT = "karve-draft";

export function Submit() {
  const [script, setScript] = useState(() => sessionStorage.getItem(DRAFT) ?? EXAMPLE);
  const [outcome, setOutcome] = useState<ComponentChildren>();
  const [busy, setBusy] = useState(false);
  // Trying the same text again after a lost reply must not make a second job.
  const key = useRef(retryKey());
  const gutter = useRef<HTMLPreElement>(null);
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

  const attempt = (work: () => Promise<ComponentChildren>) => {
    if (busy) return;
    setBusy(true);
    setOutcome(undefined);
    void work()
      .catch((thrown: unknown) => <Refusal error={CallError.of(thrown)} />)
      .then(setOutcome)
      .finally(() => setBusy(false));
  };
  const check = () => attempt(async () => <Prospect {...await call("TestScript", { script, zone })} />);
  const submit = () =>
    attempt(async () => {
      const submitted = await call("SubmitScript", { key: key.current, script, zone });
      key.current = retryKey();
      return <Receipt {...submitted} />;
    });
  const edit = (text: string) => {
    key.current = retryKey();
    setScript(text);
    sessionStorage.setItem(DRAFT, text);
  };

  return (
    <Page title="Submit a job">
      <div class="submit">
        <Card title="Script">
          <div class="editor">
            <pre ref={gutter} aria-hidden="true">
              {script
                .split("\n")
                .map((_, index) => index + 1)
                .join("\n")}
            </pre>
            <textarea
              aria-label="Script"
              aria-describedby="script-help"
              value={script}
              wrap="off"
              spellcheck={false}
              autocapitalize="off"
              onInput={(event) => edit(event.currentTarget.value)}
              onScroll={(event) => gutter.current?.scrollTo(0, event.currentTarget.scrollTop)}
              onKeyDown={(event) => {
                if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) submit();
              }}
            />
          </div>
          <div class="heading">
            {/* The first click of a double one may have been answered by the second. */}
            <button class="primary" aria-disabled={busy} onClick={(event) => event.detail < 2 && submit()}>
              Submit
            </button>
            <button aria-disabled={busy} onClick={check}>
              Check only
            </button>
            <span class="muted">Ctrl+Enter also submits.</span>
          </div>
          <div class="outcome" aria-live="polite">
            {outcome}
          </div>
        </Card>
        <Help />
      </div>
    </Page>
  );
}

function Refusal({ error }: { error: CallError }) {
  return <Failed error={error.kind === "INVALID" ? new CallError(error.kind, `sbatch: ${error.message}`) : error} />;
}

function Prospect({ start, partition, nodes, cpus }: Forecast) {
  return (
    <Notice tone="good">
      The script can run. It would start at {start === undefined ? "an unknown time" : moment(start)} with{" "}
      {plural(cpus, "CPU")}
      {nodes.length > 0 && ` on ${hostList(nodes)}`} in partition {visible(partition)}.
    </Notice>
  );
}

function Receipt({ id, warnings }: Submitted) {
  return (
    <>
      <Notice tone="good">
        Submitted batch job {id}. <a href={`#/jobs/${id}`}>Follow it</a>
      </Notice>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          sbatch: warning: {visibleLines(warning)}
        </Notice>
      ))}
    </>
  );
}

function Help() {
  return (
    <Card title="How it runs">
      <p id="script-help">
        As with <code>sbatch</code>, options go on <code>#SBATCH</code> lines at the top. The job starts in your home
        folder, with your login environment; <code>--chdir</code> picks another folder.
      </p>
      <Loaded of={useCall("SummariseCluster", {})}>
        {({ partitions }) => (
          <table>
            <thead>
              <tr>
                <th>Partition</th>
                <th class="number">Longest job</th>
              </tr>
            </thead>
            <tbody>
              {partitions.map((partition) => (
                <tr key={partition.name}>
                  <td class="wraps">
                    {visible(partition.name)} {partition.isDefault && <span class="muted">(default)</span>}
                  </td>
                  <td class="number">{partition.maxTime > 0 ? duration(1000 * partition.maxTime) : "No limit"}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Loaded>
    </Card>
  );
}
