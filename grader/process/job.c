#include "process/job.h"

#include "process/warden.h"
#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct Job {
    pid_t warden;
    int line;      /* to the warden: readable once the job has ended */
    int output_fd; /* -1 once it has closed */
    size_t keep_bytes, output_limit;
    JobResult result;
};

static Job *cannot_start(const JobSpec *spec, const int *output, const int *line, GError **error)
{
    fail(error, "cannot start %s: %s", spec->argv[0], g_strerror(errno));
    for (int i = 0; i < 2; i++) {
        close(output[i]);
        close(line[i]);
    }
    return NULL;
}

Job *job_start(const JobSpec *spec, GError **error)
{
    int output[2] = {-1, -1}, line[2] = {-1, -1};
    pid_t warden = -1;

    g_assert(spec->folder || spec->isolation == ISOLATION_NONE);
    if (pipe2(output, O_CLOEXEC) == 0 &&
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) == 0)
        warden = fork();
    if (warden < 0)
        return cannot_start(spec, output, line, error);
    if (warden == 0)
        warden_run(spec, output[1], line[1]);
    close(output[1]);
    close(line[1]);
    fcntl(output[0], F_SETFL, O_NONBLOCK);

    Job *job = g_new(Job, 1);
    *job = (Job){.warden = warden,
                 .line = line[0],
                 .output_fd = output[0],
                 .keep_bytes = spec->keep_bytes,
                 .output_limit = spec->limits.output_bytes,
                 .result.output = g_string_new(NULL)};
    return job;
}

void job_stop(Job *job)
{
    shutdown(job->line, SHUT_WR);
}

static bool printed_too_much(const Job *job)
{
    return job->output_limit && job->result.output_bytes > job->output_limit;
}

/* False when there was nothing to read. */
static bool collect_output(Job *job)
{
    char buffer[1 << 16];
    GString *kept = job->result.output;
    ssize_t length = job->output_fd < 0 ? -1 : read(job->output_fd, buffer, sizeof buffer);

    if (length == 0) {
        close(job->output_fd);
        job->output_fd = -1;
    }
    if (length <= 0)
        return false;
    g_string_append_len(kept, buffer, (gssize)MIN((size_t)length, job->keep_bytes - kept->len));
    job->result.output_bytes += (size_t)length;
    if (printed_too_much(job))
        job_stop(job);
    return true;
}

bool job_await(Job *job, int fd)
{
    for (;;) {
        struct pollfd events[] = {
            {job->output_fd, POLLIN, 0}, {fd, POLLIN, 0}, {job->line, POLLIN, 0}};

        poll(events, G_N_ELEMENTS(events), -1);
        if (events[0].revents)
            collect_output(job);
        if (events[1].revents || events[2].revents)
            return events[1].revents != 0;
    }
}

JobResult job_finish(Job *job)
{
    WardenReport report;

    job_await(job, -1);
    if (recv(job->line, &report, sizeof report, MSG_WAITALL) != sizeof report)
        report = (WardenReport){.end = JOB_SIGNALLED, .code = SIGKILL, .never_ran = true};
    while (!printed_too_much(job) && collect_output(job))
        continue;
    TEMP_FAILURE_RETRY(waitpid(job->warden, NULL, 0));

    JobResult result = job->result;
    result.end = printed_too_much(job) ? JOB_OVER_OUTPUT : report.end;
    result.code = report.code;
    result.cpu_seconds = report.cpu_seconds;
    result.never_ran = report.never_ran;
    if (job->output_fd >= 0)
        close(job->output_fd);
    close(job->line);
    g_free(job);
    return result;
}

bool job_run(const JobSpec *spec, JobResult *result, GError **error)
{
    Job *job = job_start(spec, error);

    *result = job ? job_finish(job) : (JobResult){0};
    if (job && result->never_ran) {
        fail(error, "could not run %s: %s", spec->argv[0],
             result->output->len ? g_strchomp(result->output->str) : "it did not start");
        job_result_clear(result);
        return false;
    }
    return job != NULL;
}

void job_result_clear(JobResult *result)
{
    if (result->output)
        g_string_free(result->output, TRUE);
    result->output = NULL;
}
