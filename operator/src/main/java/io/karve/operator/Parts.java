package io.karve.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.karve.core.cluster.Effect;
import io.karve.operator.accounting.Backups;
import io.karve.operator.accounting.JobRecords;
import io.karve.operator.accounting.Posts;
import io.karve.operator.accounts.AccountListing;
import io.karve.operator.accounts.AccountResources;
import io.karve.operator.accounts.Memberships;
import io.karve.operator.accounts.SiteEdits;
import io.karve.operator.agents.Agents;
import io.karve.operator.agents.UnixUsers;
import io.karve.operator.cron.CronJobs;
import io.karve.operator.cron.CrontabCalls;
import io.karve.operator.doctor.Doctor;
import io.karve.operator.doctor.Survey;
import io.karve.operator.election.Tenure;
import io.karve.operator.gateway.Allocations;
import io.karve.operator.gateway.Callers;
import io.karve.operator.gateway.ClusterCalls;
import io.karve.operator.gateway.Gateway;
import io.karve.operator.gateway.HistoryImport;
import io.karve.operator.gateway.JobChanges;
import io.karve.operator.gateway.JobQueries;
import io.karve.operator.gateway.JobSignals;
import io.karve.operator.gateway.LiveUsage;
import io.karve.operator.gateway.Outputs;
import io.karve.operator.gateway.OverviewSources;
import io.karve.operator.gateway.ReportCalls;
import io.karve.operator.gateway.StepQueries;
import io.karve.operator.gateway.Submissions;
import io.karve.operator.gateway.Turns;
import io.karve.operator.guards.Guards;
import io.karve.operator.guards.HostChanges;
import io.karve.operator.hook.Poster;
import io.karve.operator.jobs.Admission;
import io.karve.operator.jobs.Dispatcher;
import io.karve.operator.jobs.EnvSources;
import io.karve.operator.jobs.Expiry;
import io.karve.operator.jobs.Gates;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.jobs.Jobs;
import io.karve.operator.jobs.LateEnds;
import io.karve.operator.jobs.Ledger;
import io.karve.operator.jobs.QueueRoom;
import io.karve.operator.jobs.Recalls;
import io.karve.operator.jobs.Retention;
import io.karve.operator.jobs.ScheduledRuns;
import io.karve.operator.jobs.Spool;
import io.karve.operator.jobs.Sweeps;
import io.karve.operator.loop.Loop;
import io.karve.operator.mail.Letter;
import io.karve.operator.mail.Mailer;
import io.karve.operator.monitoring.Census;
import io.karve.operator.monitoring.Vitals;
import io.karve.operator.overview.Overviews;
import io.karve.operator.power.Switchboard;
import io.karve.operator.priority.PriorityCalls;
import io.karve.operator.priority.UseRecall;
import io.karve.operator.relay.StepRelay;
import io.karve.operator.reports.CapacityWatch;
import io.karve.operator.reservations.ReservationCalls;
import io.karve.operator.reservations.Reservations;
import io.karve.operator.restore.Notice;
import io.karve.operator.restore.Pause;
import io.karve.operator.restore.Witness;
import io.karve.operator.rules.SubmitRules;
import io.karve.operator.samples.SampleCalls;
import io.karve.operator.samples.Samples;
import io.karve.operator.site.Hosts;
import io.karve.operator.site.Nodes;
import io.karve.operator.site.Partitions;
import io.karve.operator.site.Site;
import io.karve.operator.site.Topology;
import io.karve.operator.store.Counters;
import io.karve.operator.store.Events;
import io.karve.operator.store.ResourceApi;
import io.karve.operator.store.StatusWriter;
import io.karve.operator.waste.WasteWatch;
import java.util.HashMap;
import java.util.Optional;
import java.util.function.Consumer;

/** The loop and all that it owns or writes through. */
final class Parts implements AutoCloseable {
    final Counters counters;
    final ResourceApi api;
    final Loop loop;
    final Site site;
    final Hosts hosts;
    final Nodes nodes;
    final Partitions partitions;
    final AccountResources accounts;
    final Reservations reservations;
    final Jobs jobs;
    final CronJobs cronJobs;
    final Sweeps sweeps;
    final Pause pause;
    final Gateway gateway;
    final StepRelay steps;
    final Samples samples;
    private final Jobs.Services services;
    private final Dispatcher dispatcher;
    private final LateEnds lateEnds;
    private final Guards guards;
    private final Switchboard switchboard;
    private final Recalls recalls;
    private final Retention retention;
    private final Mailer mailer;
    private final Poster poster;
    final JobTable table;
    private final Vitals vitals;
    private final CapacityWatch capacity;

    Parts(KubernetesClient client, Options options, Tenure tenure, Consumer<String> fail) {
        counters = new Counters(client, options.namespace());
        api = new ResourceApi(client, tenure);
        loop = new Loop(tenure.term(), tenure::holds, fail);
        var writer = new StatusWriter(api, tenure);
        var agents = new Agents();
        var users = new UnixUsers(agents);
        site = new Site(loop, writer, options.jobsNamespace(), new SubmitRules(loop, users));
        hosts = new Hosts(loop, options.namespace());
        nodes = new Nodes(loop, writer, site, hosts, agents);
        partitions = new Partitions(loop, writer, nodes);

        reservations = new Reservations(loop, writer, api, site, partitions);
        var topology = new Topology(loop, site, nodes, partitions);
        table = new JobTable(loop);
        guards = new Guards(loop, site, hosts, nodes, table, new HostChanges(client, tenure, options.namespace()));
        switchboard = new Switchboard(loop, site, nodes, agents, client, options.namespace(), tenure);
        accounts = new AccountResources(loop, writer, site);
        var memberships = new Memberships(loop, users, accounts, partitions);
        var room = new QueueRoom(site);
        var admission = new Admission(loop, site, users, memberships, counters, room);
        site.onChange(admission::review);
        nodes.streams().onAgentJoined(admission::review);
        var ledger = new Ledger(
                () -> JobRecords.open(options.database(), counters::identity, tenure::require),
                new Spool(client, options.namespace(), tenure));
        sweeps = new Sweeps(loop, client, options.namespace(), tenure);
        var expiry = new Expiry(loop, site, api, ledger);
        services = new Jobs.Services(
                api,
                writer,
                new Events(client, tenure),
                admission,
                ledger,
                expiry,
                new ScheduledRuns(expiry),
                new Gates(loop, new EnvSources(client, options.namespace(), options.jobsNamespace())),
                sweeps);
        jobs = new Jobs(loop, site, table, services);
        cronJobs = new CronJobs(loop, site, writer, api, jobs.feed(), services.runs());
        lateEnds = new LateEnds(loop, table, agents, ledger);
        nodes.streams().onHolding(lateEnds::reported);
        pause = new Pause(
                loop,
                site,
                nodes,
                jobs,
                table,
                new Witness(ledger, tenure, counters),
                new Notice.Board(client, options.namespace(), tenure),
                counters);
        capacity = new CapacityWatch(loop, nodes, ledger);
        samples = new Samples(loop, nodes, table, ledger);
        var waste = new WasteWatch(loop, samples, partitions, ledger);
        samples.onJobSample(waste::hear);
        vitals = new Vitals(loop, new Census(loop, site, nodes, table, admission, services.ledger(), waste));
        dispatcher = new Dispatcher(table, site, nodes, agents);

        steps = new StepRelay(loop, table, agents);
        recalls = new Recalls(loop, table, ledger);
        retention = new Retention(ledger);
        site.onChange(() -> retention.keep(site.spec().accounting()));
        poster = new Poster(client, options.namespace(), site::spec, () -> ledger.posts(Posts.Table.COMPLETION_POSTS));
        ledger.beforeStoring(poster::queue);
        site.onChange(poster.outbox()::review);
        mailer = new Mailer(
                client,
                options.namespace(),
                () -> Optional.ofNullable(site.spec().mail()),
                () -> ledger.posts(Posts.Table.MAIL_POSTS));
        site.onChange(mailer.outbox()::review);
        loop.execute(new UseRecall(loop, ledger)::begin);
        var queries = new JobQueries(loop, table, ledger);
        var cluster = new ClusterCalls(loop, site, nodes, topology, samples);
        gateway = new Gateway(
                new Turns(),
                new Callers(loop, site, agents, table, users),
                new Submissions(loop, site, jobs, table, queries, counters, api, memberships, room, new HashMap<>()),
                queries,
                new StepQueries(loop, agents),
                new JobChanges(loop, table, queries, site.rules(), memberships),
                new JobSignals(loop, table, agents),
                new Outputs(loop, table, queries, agents),
                new Allocations(loop, table, queries, agents),
                cluster,
                new ReservationCalls(loop, site, reservations, client, tenure),
                new CrontabCalls(loop, site, users, memberships, client, tenure),
                new ReportCalls(loop, site, table, ledger),
                new Overviews(loop, table, ledger, OverviewSources.of(cluster, queries)),
                new LiveUsage(loop, table, agents),
                new SampleCalls(loop, nodes, samples, queries::view),
                waste,
                new Backups(options.database()),
                new HistoryImport(loop, ledger),
                new AccountListing(loop, site, accounts, memberships),
                new SiteEdits(client, tenure, loop, site, accounts, partitions, memberships),
                new PriorityCalls(loop, site, users, memberships),
                new Doctor(
                        loop,
                        new Survey(loop, site, hosts, nodes, partitions, guards, accounts),
                        site,
                        users,
                        agents,
                        poster.outbox(),
                        mailer.outbox()));
    }

    void carryOut(Effect effect) {
        switch (effect) {
            case Effect.WriteJob write -> {
                var expected = dispatcher.orderAfter(write);
                jobs.writes().write(write);
                expected.ifPresent(dispatcher::foretell);
            }
            case Effect.WriteArray write -> jobs.writes().write(write);
            case Effect.ShowReason show -> jobs.writes().show(show);
            case Effect.StoreRecord store -> {
                jobs.writes().record(store);
                samples.ended(store.report().job().id());
            }
            case Effect.Ended ended -> jobs.writes().ended(ended.report());
            case Effect.RecallJob recall -> recalls.recall(recall);
            case Effect.SendMail mail ->
                mailer.post(
                        mail.report().job().id(),
                        Letter.about(
                                table.view(mail.report()),
                                mail.about(),
                                site.spec().name(),
                                Loop.now()));
            case Effect.WriteNode write -> nodes.write(write);
            case Effect.Send send -> {
                if (pause.lets(send.message())) {
                    lateEnds.inDueTime(send, () -> dispatcher.send(send));
                }
            }
            case Effect.Answer answer -> loop.answer(answer);
        }
    }

    /** Stops deciding and storing, without waiting. */
    void stop() {
        services.writer().close();
        loop.close();
        pause.close();
        switchboard.close();
        capacity.close();
        samples.close();
        services.ledger().stop();
    }

    @Override
    public void close() {
        stop();
        guards.close();
        cronJobs.close();
        recalls.close();
        retention.close();
        mailer.close();
        poster.close();
        vitals.close();
        services.gates().close();
        services.admission().close();
        services.expiry().close();
        services.events().close();
        services.ledger().close();
    }
}
