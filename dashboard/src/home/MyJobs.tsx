import { jobFilter } from "../gateway/call";
import { useIdentity } from "../gateway/identity";
import { useCall } from "../gateway/useCall";
import { Empty, Loaded } from "../parts/Loaded";
import { JobTable } from "../parts/JobTable";
import { Card, Page } from "../parts/Page";

export function MyJobs() {
  const { user } = useIdentity();
  const filter = jobFilter({ users: user ? [String(user.uid)] : [] });
  const listing = useCall("ListJobs", { filter, estimates: false, brief: false }, 5000);
  return (
    <Page title="My jobs">
      <Card title="Waiting, running and just ended">
        <Loaded of={listing}>
          {({ jobs }) =>
            jobs.length > 0 ? <JobTable jobs={jobs.toReversed()} /> : <Empty>You have no jobs now.</Empty>
          }
        </Loaded>
      </Card>
    </Page>
  );
}
