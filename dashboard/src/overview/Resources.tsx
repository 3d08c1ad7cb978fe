import type { Metric, NodeSums } from "#calls";
import { useCall } from "../gateway/useCall";
import { shareOf, Tile } from "../parts/Figures";
import { bytes, count, MEBIBYTE, percent, rate } from "../parts/format";
import { latest } from "../parts/samples";

const RECENT = 10 * 60_000;

/** What jobs hold, by the scheduler, and what they really use, by the nodes' samples. */
export function Resources({ sums: { offered, allocated } }: { sums: NodeSums }) {
  const series = useCall("ReadClusterSeries", { span: RECENT }, 10_000).data;
  const now = (...metrics: Metric[]) => latest(series, ...metrics);
  const use = (used: Metric, size: Metric, word: string) => {
    const share = shareOf(now(used), now(size));
    return share === undefined ? "Allocated; use not measured" : `Allocated; ${percent(share)} ${word}`;
  };
  const shared = now("SHARED_SIZE") !== undefined;
  const [stored, room] = shared ? [now("SHARED_USED"), now("SHARED_SIZE")] : [now("DISK_USED"), now("DISK_SIZE")];
  const [ethernet, infiniBand] = [now("NETWORK_IN"), now("INFINIBAND_IN")];
  const traffic = now("NETWORK_IN", "INFINIBAND_IN");
  return (
    <div class="tiles">
      <Tile
        title="Cores"
        value={count(allocated.cores)}
        unit={`of ${count(offered.cores)}`}
        share={shareOf(allocated.cores, offered.cores)}
      >
        {use("CPU", "CPU_SIZE", "busy")}
      </Tile>
      {offered.gpus > 0 && (
        <Tile
          title="GPUs"
          value={count(allocated.gpus)}
          unit={`of ${count(offered.gpus)}`}
          share={allocated.gpus / offered.gpus}
        >
          {use("GPU", "GPU_SIZE", "busy")}
        </Tile>
      )}
      <Tile
        title="Memory"
        value={bytes(allocated.megabytes * MEBIBYTE)}
        unit={`of ${bytes(offered.megabytes * MEBIBYTE)}`}
        share={shareOf(allocated.megabytes, offered.megabytes)}
      >
        {use("MEMORY", "MEMORY_SIZE", "in use")}
      </Tile>
      <Tile
        title="Storage"
        value={stored === undefined ? undefined : bytes(stored)}
        unit={`of ${bytes(room ?? 0)}`}
        share={shareOf(stored, room)}
      >
        {stored !== undefined && (shared ? "Of shared file systems" : "Of the nodes' own disks")}
      </Tile>
      <Tile title="Network" value={traffic === undefined ? undefined : rate(traffic)} unit="in">
        {traffic !== undefined && (
          <>
            Ethernet: {ethernet === undefined ? "not measured" : rate(ethernet)}
            <br />
            InfiniBand: {infiniBand === undefined ? "not measured" : rate(infiniBand)}
          </>
        )}
      </Tile>
    </div>
  );
}
