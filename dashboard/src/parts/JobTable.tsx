import type { JobView } from "#calls";
import { PhaseBadge } from "./Badge";
import { count, hostList } from "./format";
import { jobLink, jobName } from "./jobs";
import { visible } from "./text";

const MOST = 200;

/** The first of these jobs, each with a link to its page. */
export function JobTable({ jobs }: { jobs: JobView[] }) {
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>Job</th>
            <th>Name</th>
            <th>State</th>
            <th>Nodes or reason</th>
          </tr>
        </thead>
        <tbody>
          {jobs.slice(0, MOST).map((job) => (
            <tr key={job.id}>
              <td>
                <a href={jobLink(job)}>{jobName(job)}</a>
              </td>
              <td class="wraps">{visible(job.name)}</td>
              <td>
                <PhaseBadge phase={job.phase} />
              </td>
              <td class="wraps">{job.nodes.length > 0 ? hostList(job.nodes) : visible(job.message)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {jobs.length > MOST && <p class="muted">And {count(jobs.length - MOST)} more.</p>}
    </>
  );
}
