import type { Lane, Level, PlannedJob, PlanView } from "#calls";
import { nodeLink } from "../nodes/conditions";
import { cssShare } from "../parts/Figures";
import { clock, count, day, plural } from "../parts/format";
import { Picture } from "../parts/Picture";
import { stop } from "../parts/roving";
import { visible } from "../parts/text";
import { along, stretch, ticks } from "./scale";
import { type Block, stack } from "./stacking";

/** In pixels: what all lanes share, and the bounds of one. */
const LANES = { height: 264, least: 22, most: 96 };
const TEXT_HEIGHT = 15;

export const MARKS = {
  running: "Running",
  reserved: "Reserved start",
  opening: "Free for a new job",
  closed: "Reservation or out of service",
};

/** The whole partition, and beneath it each node, on one axis of time. */
export function Timeline({ plan }: { plan: PlanView }) {
  const height = Math.round(Math.min(LANES.most, Math.max(LANES.least, LANES.height / plan.lanes.length)));
  const jobs = new Map(plan.jobs.map((job) => [job.id, job]));
  const times = ticks(plan);
  return (
    <Picture
      label="Timeline"
      hint="Each job is drawn to its time limit, and may end sooner. Point at one, or move with the arrow keys."
    >
      <div class="timeline">
        <span />
        <div class="axis">
          <span>Now</span>
          {times.map((time) => (
            <span key={time} class="tick" style={{ left: cssShare(along(plan, time)) }}>
              {new Date(time).setHours(0, 0, 0, 0) === time ? day(time) : clock(time, plan.now)}
            </span>
          ))}
        </div>
        <span class="label">
          All nodes <span class="muted">{plural(plan.cores, "core")}</span>
        </span>
        <Levels plan={plan} />
        {plan.lanes.map((lane, at) => [
          <a
            key={`name ${lane.node}`}
            class="label"
            href={nodeLink(lane.node)}
            aria-label={`Node ${lane.node}`}
            {...stop(at === 0)}
          >
            {lane.node}
          </a>,
          <div key={lane.node} class="lane" style={{ height: `${height}px` }}>
            <Closures plan={plan} lane={lane} />
            {stack(lane).map((block) => (
              <JobBlock
                key={`${block.stay.job} ${block.row}`}
                plan={plan}
                lane={lane}
                block={block}
                job={jobs.get(block.stay.job)}
                height={height}
              />
            ))}
            <Openings plan={plan} lane={lane} height={height} />
          </div>,
        ])}
      </div>
    </Picture>
  );
}

function Levels({ plan }: { plan: PlanView }) {
  const outline = (cores: (level: Level) => number) =>
    plan.levels.flatMap((level, at) =>
      [at, at + 1].map((edge) => `${cssShare(edge / plan.levels.length)} ${cssShare(1 - cores(level) / plan.cores)}`),
    );
  const area = (mark: string, below: (level: Level) => number, own: (level: Level) => number) => {
    const points = [...outline((level) => below(level) + own(level)), ...outline(below).reverse()];
    return <div class={`mark ${mark}`} style={{ inset: 0, clipPath: `polygon(${points.join()})` }} />;
  };
  const label = `All nodes: jobs hold ${count(plan.levels[0]?.running ?? 0)} of ${plural(plan.cores, "core")} now`;
  return (
    <div class="lane levels" role="img" aria-label={label}>
      {area(
        "running",
        () => 0,
        (level) => level.running,
      )}
      {area(
        "reserved",
        (level) => level.running,
        (level) => level.reserved,
      )}
      {area(
        "closed",
        (level) => level.running + level.reserved,
        (level) => level.closed,
      )}
    </div>
  );
}

function Closures({ plan, lane }: { plan: PlanView; lane: Lane }) {
  if (!lane.inService) {
    return (
      <div
        class="mark closed whole"
        style={stretch(plan, plan.now, undefined)}
        role="img"
        aria-label={`${lane.node} is out of service`}
      >
        <span>Out of service</span>
      </div>
    );
  }
  return (
    <>
      {lane.closures.map(({ reservation, from, until, maintenance }) => {
        const place = stretch(plan, from, until);
        const name = `${maintenance ? "Maintenance" : "Reservation"} ${visible(reservation)}`;
        const label = `${name}, from ${clock(from, plan.now)} until ${clock(until, plan.now)}`;
        return (
          place && (
            <div key={label} class="mark closed whole" style={place} role="img" aria-label={label}>
              <span>{name}</span>
            </div>
          )
        );
      })}
    </>
  );
}

function JobBlock({
  plan,
  lane,
  block: { stay, row, rows },
  job,
  height,
}: {
  plan: PlanView;
  lane: Lane;
  block: Block;
  job?: PlannedJob;
  height: number;
}) {
  const place = stretch(plan, stay.from, stay.until);
  if (!place) return null;
  const name = job ? `${job.label} ${visible(job.name)}` : String(stay.job);
  const start = stay.reserved ? `reserved from ${clock(stay.from ?? plan.now, plan.now)}` : "running";
  const end = stay.until === undefined ? "with no time limit" : `until ${clock(stay.until, plan.now)}`;
  return (
    <a
      class={stay.reserved ? "mark reserved" : "mark running"}
      style={{ ...place, top: cssShare(row / lane.cores), height: cssShare(rows / lane.cores) }}
      href={`#/jobs/${stay.job}`}
      aria-label={`Job ${name}${job ? ` of ${visible(job.user)}` : ""}: ${plural(stay.cores, "core")} of ${lane.node}, ${start} ${end}`}
      {...stop(false)}
    >
      {(height * rows) / lane.cores >= TEXT_HEIGHT && <span>{name}</span>}
    </a>
  );
}

/** Each lies on the longer ones after it. */
function Openings({ plan, lane, height }: { plan: PlanView; lane: Lane; height: number }) {
  return (
    <>
      {lane.openings.map(({ cores, until }, at) => {
        const below = lane.openings[at + 1]?.cores ?? 0;
        const words = `${plural(cores, "core")} free${until === undefined ? "" : ` until ${clock(until, plan.now)}`}`;
        const share = (cores - below) / lane.cores;
        const place = {
          ...stretch(plan, plan.now, until),
          bottom: cssShare(below / lane.cores),
          height: cssShare(share),
        };
        return (
          <div key={at} class="mark opening" style={place} role="img" aria-label={`${lane.node}: ${words}`}>
            {height * share >= TEXT_HEIGHT && <span>{words}</span>}
          </div>
        );
      })}
    </>
  );
}
