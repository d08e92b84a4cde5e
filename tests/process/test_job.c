/* Jobs: their limits, their confinement and their clearing up, under each kind of isolation that
 * this machine allows. Every load here is bounded, so that a guard that fails harms nothing. */
#include "support/suite.h"

#include "process/job.h"
#include "util/files.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MB = 1 << 20, LANDLOCK_CREATE_RULESET = 444 };

/* A test's _i is one of these. */
enum { KIND_NONE, KIND_USER, KIND_USER_WITHOUT_LANDLOCK, KIND_BUBBLEWRAP };

static char *top, *folder; /* private, as /root is; and the job's own, inside it */
static JobResult result;

static void set_up(void)
{
    top = scratch_new(NULL);
    folder = g_build_filename(top, "job folder", NULL);
    g_mkdir(folder, 0700);
}

static void tear_down(void)
{
    job_result_clear(&result);
    scratch_free(top);
    g_free(folder);
}

/* Makes this process, and so its jobs, see a kernel that has none. */
static void hide_landlock(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, LANDLOCK_CREATE_RULESET, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog program = {G_N_ELEMENTS(filter), filter};

    ck_assert_int_eq(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ck_assert_int_eq(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

static JobSpec spec_for(int kind, JobLimits limits)
{
    static const Isolation isolations[] = {ISOLATION_NONE, ISOLATION_USER, ISOLATION_USER,
                                           ISOLATION_BUBBLEWRAP};

    if (kind == KIND_USER_WITHOUT_LANDLOCK)
        hide_landlock();
    return (JobSpec){
        .folder = folder, .isolation = isolations[kind], .keep_bytes = 4096, .limits = limits};
}

/* The script's $1 is `top`. */
static Job *start(JobSpec spec, const char *script)
{
    spec.argv = (const char *const[]){"/bin/bash", "-c", script, "bash", top, NULL};
    Job *job = job_start(&spec, NULL);
    ck_assert_ptr_nonnull(job);
    return job;
}

static const char *run(JobSpec spec, const char *script)
{
    job_result_clear(&result);
    result = job_finish(start(spec, script));
    ck_assert_msg(!result.never_ran, "%s", result.output->str);
    return result.output->str;
}

static JobEnd end_of(int kind, JobLimits limits, const char *script)
{
    run(spec_for(kind, limits), script);
    return result.end;
}

static char *make_file(const char *name, const char *text)
{
    char *path = g_build_filename(top, name, NULL);

    ck_assert(file_write(path, text, -1, NULL));
    return path;
}

START_TEST(test_status_and_output_come_back)
{
    ck_assert_str_eq(run(spec_for(_i, (JobLimits){0}), "echo out; echo err >&2; exit 7"),
                     "out\nerr\n");
    ck_assert_int_eq(result.end, JOB_EXITED);
    ck_assert_int_eq(result.code, 7);

    ck_assert_int_eq(end_of(_i, (JobLimits){0}, "kill -SEGV $$"), JOB_SIGNALLED);
    ck_assert_int_eq(result.code, SIGSEGV);
}
END_TEST

START_TEST(test_missing_program_is_our_fault)
{
    g_autoptr(GError) error = NULL;
    JobSpec spec = spec_for(_i, (JobLimits){0});

    spec.argv = (const char *const[]){"/usr/bin/no-such-program", NULL};
    ck_assert(!job_run(&spec, &result, &error));
    ck_assert_contains(error->message, "no-such-program");
}
END_TEST

START_TEST(test_environment_is_clean)
{
    JobSpec spec = spec_for(_i, (JobLimits){0});

    g_setenv("GITHUB_TOKEN", "private", TRUE);
    g_setenv("CUDA_VISIBLE_DEVICES", "3", TRUE);
    spec.env = (const char *const[]){"GIVEN=a=b", NULL};
    ck_assert_str_eq(run(spec, "echo $GIVEN $LC_ALL ${GITHUB_TOKEN-} ${CUDA_VISIBLE_DEVICES-}"),
                     "a=b C\n");
    spec.gpu = true;
    ck_assert_str_eq(run(spec, "echo $CUDA_VISIBLE_DEVICES"), "3\n");
}
END_TEST

START_TEST(test_only_the_given_descriptors_are_passed)
{
    JobSpec spec = spec_for(_i, (JobLimits){0});
    int down[2], up[2];
    char reply[8] = "";

    ck_assert(pipe(down) == 0 && pipe(up) == 0 && dup2(up[1], 40) == 40);
    spec.fds = (const int[]){up[1], down[0]};
    spec.fd_count = 2;
    Job *job = start(spec, "read -u 4 word; echo $word >&3; echo leak >&40");
    ck_assert_int_eq(write(down[1], "ping\n", 5), 5);
    ck_assert(job_await(job, up[0]));
    result = job_finish(job);
    ck_assert_int_eq(read(up[0], reply, sizeof reply - 1), 5);
    ck_assert_str_eq(reply, "ping\n");
}
END_TEST

START_TEST(test_cpu_limit_warns_and_then_kills)
{
    const char *script = "trap 'echo warned' XCPU; while ((SECONDS < 60)); do :; done";

    ck_assert_int_eq(end_of(_i, (JobLimits){.cpu_seconds = 1}, script), JOB_OVER_CPU);
    ck_assert_str_eq(result.output->str, "warned\n");
    ck_assert_double_lt(result.cpu_seconds, 4);
}
END_TEST

START_TEST(test_sleeping_job_is_stopped)
{
    ck_assert_int_eq(end_of(_i, (JobLimits){.idle_seconds = 1}, "sleep 60"), JOB_OVER_WALL);
}
END_TEST

START_TEST(test_wall_limit_stops_a_job_that_keeps_waking)
{
    ck_assert_int_eq(
        end_of(KIND_NONE, (JobLimits){.wall_seconds = 1}, "for i in {1..600}; do sleep 0.1; done"),
        JOB_OVER_WALL);
}
END_TEST

START_TEST(test_waiting_for_a_stopped_grader_is_not_idling)
{
    JobSpec spec = spec_for(KIND_NONE, (JobLimits){.idle_seconds = 1});
    int down[2], status;

    ck_assert_int_eq(pipe(down), 0);
    spec.fds = &down[0];
    spec.fd_count = 1;
    pid_t grader = fork();
    ck_assert_int_ge(grader, 0);
    if (grader == 0) {
        Job *job = start(spec, "read -u 3");
        raise(SIGSTOP);
        _exit(job_finish(job).end);
    }
    waitpid(grader, &status, WUNTRACED);
    g_usleep(1500000);
    ck_assert_int_eq(write(down[1], "\n", 1), 1);
    kill(grader, SIGCONT);
    waitpid(grader, &status, 0);
    ck_assert_int_eq(WEXITSTATUS(status), JOB_EXITED);
}
END_TEST

START_TEST(test_waiting_for_its_turn_is_not_idling)
{
    JobSpec spec = spec_for(KIND_NONE, (JobLimits){.idle_seconds = 1});
    int down[2];

    ck_assert_int_eq(pipe(down), 0);
    spec.fds = &down[0];
    spec.fd_count = 1;
    Job *job = start(spec, "read -u 3");
    ck_assert_int_eq(end_of(KIND_NONE, (JobLimits){0}, "sleep 1.5"), JOB_EXITED);
    ck_assert_int_eq(write(down[1], "\n", 1), 1);
    job_result_clear(&result);
    result = job_finish(job);
    ck_assert_int_eq(result.end, JOB_EXITED);
}
END_TEST

START_TEST(test_memory_is_summed_over_processes)
{
    const char *script =
        "for i in 1 2 3 4; do dd if=/dev/zero bs=30M count=1 | sleep 20 & done; wait";

    ck_assert_int_eq(end_of(_i, (JobLimits){.memory_bytes = 100 * MB}, script), JOB_OVER_MEMORY);
}
END_TEST

START_TEST(test_too_many_processes)
{
    ck_assert_int_eq(
        end_of(_i, (JobLimits){.processes = 10}, "for i in {1..20}; do sleep 20 & done; wait"),
        JOB_OVER_PROCESSES);
    ck_assert_int_eq(end_of(_i, (JobLimits){.processes = 3}, "sleep 0.1 & sleep 0.1; wait"),
                     JOB_EXITED);
}
END_TEST

START_TEST(test_flood_of_output)
{
    ck_assert_int_eq(end_of(_i, (JobLimits){.output_bytes = MB}, "head -c 500M /dev/zero"),
                     JOB_OVER_OUTPUT);
    ck_assert_uint_eq(result.output->len, 4096);
    ck_assert_uint_lt(result.output_bytes, 500 * MB);
}
END_TEST

START_TEST(test_disk_limit)
{
    static const char *const scripts[] = {
        "exec head -c 20M /dev/zero >one",
        "for i in {1..8}; do head -c 1M /dev/zero >part$i; done",
        "exec 3>a 4>b; rm a b; head -c 3M /dev/zero >&3; head -c 3M /dev/zero >&4; sleep 20",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        ck_assert_int_eq(end_of(_i, (JobLimits){.disk_bytes = 4 * MB}, scripts[i]), JOB_OVER_DISK);
        tree_remove(folder);
        g_mkdir(folder, 0700);
    }
}
END_TEST

/* Each process of the job holds the pipe open, so it closes when the last has gone. */
static void assert_all_gone(int pipe_end, int wait_ms)
{
    struct pollfd closed = {pipe_end, POLLIN, 0};
    char byte;

    ck_assert_int_eq(poll(&closed, 1, wait_ms), 1);
    ck_assert_int_eq(read(pipe_end, &byte, 1), 0);
}

START_TEST(test_nothing_outlives_a_job)
{
    JobSpec spec = spec_for(_i, (JobLimits){0});
    int held[2];

    ck_assert_int_eq(pipe(held), 0);
    spec.fds = &held[1];
    spec.fd_count = 1;
    run(spec, "(sleep 60 &); (setsid sleep 60 &); sleep 0.1");
    close(held[1]);
    assert_all_gone(held[0], 0);
}
END_TEST

START_TEST(test_nothing_outlives_a_killed_grader)
{
    JobSpec spec = spec_for(_i, (JobLimits){0});
    int held[2];
    char byte;

    ck_assert_int_eq(pipe(held), 0);
    spec.fds = &held[1];
    spec.fd_count = 1;
    pid_t grader = fork();
    ck_assert_int_ge(grader, 0);
    if (grader == 0) {
        setpgid(0, 0);
        _exit(job_finish(start(spec, "sleep 60 & echo >&3; sleep 60")).code);
    }
    close(held[1]);
    ck_assert_int_eq(read(held[0], &byte, 1), 1);
    kill(-grader, SIGKILL);
    waitpid(grader, NULL, 0);
    assert_all_gone(held[0], 30000);
}
END_TEST

START_TEST(test_hidden_folder_inside_a_readable_one)
{
    g_autofree char *header = make_file("course/common/book.h", "book\n");
    g_autofree char *secret = make_file("course/solutions/dot.cu", "SECRET\n");
    g_autofree char *course = g_build_filename(top, "course", NULL);
    g_autofree char *solutions = g_path_get_dirname(secret);
    JobSpec spec = spec_for(_i, (JobLimits){0});

    spec.readable = (const char *const[]){course, NULL};
    ck_assert_str_eq(run(spec, "cat $1/course/solutions/dot.cu"), "SECRET\n");
    spec.hidden = (const char *const[]){solutions, NULL};
    ck_assert_str_eq(run(spec, "cd $1/course; cat common/book.h solutions/dot.cu 2>/dev/null"),
                     "book\n");
    ck_assert(g_file_test(header, G_FILE_TEST_EXISTS));
}
END_TEST

START_TEST(test_readable_folder_named_through_a_link)
{
    g_autofree char *file = make_file("real/file", "here\n");
    g_autofree char *link = g_build_filename(top, "link", NULL);
    JobSpec spec = spec_for(_i, (JobLimits){0});

    ck_assert(g_file_test(file, G_FILE_TEST_EXISTS) && symlink("real", link) == 0);
    spec.readable = (const char *const[]){link, link, NULL};
    ck_assert_str_eq(run(spec, "cat $1/link/file"), "here\n");
}
END_TEST

START_TEST(test_writes_stay_in_its_folder)
{
    g_autofree char *file = make_file("course/grades", "0\n"), *text = NULL;
    g_autofree char *course = g_path_get_dirname(file);
    g_autofree char *own = g_build_filename(folder, "own", NULL);
    JobSpec spec = spec_for(_i, (JobLimits){0});
    GStatBuf status;

    spec.readable = (const char *const[]){course, NULL};
    run(spec, "echo 100 >$1/course/grades; rm $1/course/grades; echo fine >own");
    ck_assert(g_file_get_contents(file, &text, NULL, NULL));
    ck_assert_str_eq(text, "0\n");
    ck_assert_int_eq(g_stat(own, &status), 0);
    ck_assert_uint_eq(status.st_uid, geteuid());
}
END_TEST

START_TEST(test_links_and_pipes_are_removed_afterwards)
{
    run(spec_for(_i, (JobLimits){0}), "ln -s $1 link && mkfifo pipe && mkdir shut && chmod 0 shut");
    ck_assert_int_eq(result.code, 0);

    g_autoptr(GPtrArray) left = folder_list(folder, "*");
    ck_assert_uint_eq(left->len, 1);
    ck_assert(g_str_has_suffix(left->pdata[0], "/shut"));
}
END_TEST

/* The server is this test's own, on the loopback address. Unconfined, the same job reaches it. */
START_TEST(test_no_network)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM, 0);

    ck_assert(bind(server, (struct sockaddr *)&address, length) == 0 && listen(server, 4) == 0 &&
              getsockname(server, (struct sockaddr *)&address, &length) == 0);
    g_autofree char *script = g_strdup_printf(
        "exec 2>/dev/null; : >/dev/tcp/127.0.0.1/%d && echo reached", ntohs(address.sin_port));
    ck_assert_str_eq(run(spec_for(KIND_NONE, (JobLimits){0}), script), "reached\n");
    ck_assert_str_eq(run(spec_for(_i, (JobLimits){0}), script), "");
    close(server);
}
END_TEST

/* Type 1 is a local stream, which cannot connect; type 2 could send without connecting. */
START_TEST(test_no_datagram_sockets)
{
    const char *script = "perl -e 'print socket(S, 1, $_, 0) ? \"yes \" : \"no \" for 1, 2'";

    ck_assert_str_eq(run(spec_for(KIND_NONE, (JobLimits){0}), script), "yes yes ");
    ck_assert_str_eq(run(spec_for(KIND_USER, (JobLimits){0}), script), "yes no ");
}
END_TEST

static void add_for_kind(TCase *tests, int kind)
{
    const TTest *const all[] = {test_status_and_output_come_back,
                                test_missing_program_is_our_fault,
                                test_environment_is_clean,
                                test_only_the_given_descriptors_are_passed,
                                test_memory_is_summed_over_processes,
                                test_too_many_processes,
                                test_flood_of_output,
                                test_disk_limit,
                                test_nothing_outlives_a_job,
                                test_nothing_outlives_a_killed_grader};
    const TTest *const confined[] = {test_hidden_folder_inside_a_readable_one,
                                     test_readable_folder_named_through_a_link,
                                     test_writes_stay_in_its_folder,
                                     test_links_and_pipes_are_removed_afterwards, test_no_network};

    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        tcase_add_loop_test(tests, all[i], kind, kind + 1);
    for (size_t i = 0; kind != KIND_NONE && i < G_N_ELEMENTS(confined); i++)
        tcase_add_loop_test(tests, confined[i], kind, kind + 1);
    if (kind == KIND_USER || kind == KIND_BUBBLEWRAP) {
        tcase_add_loop_test(tests, test_cpu_limit_warns_and_then_kills, kind, kind + 1);
        tcase_add_loop_test(tests, test_sleeping_job_is_stopped, kind, kind + 1);
    }
}

void suite_add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, test_wall_limit_stops_a_job_that_keeps_waking);
    tcase_add_test(tests, test_waiting_for_a_stopped_grader_is_not_idling);
    tcase_add_test(tests, test_waiting_for_its_turn_is_not_idling);
    add_for_kind(tests, KIND_NONE);
    if (geteuid() == 0) {
        tcase_add_test(tests, test_no_datagram_sockets);
        add_for_kind(tests, KIND_USER);
        add_for_kind(tests, KIND_USER_WITHOUT_LANDLOCK);
    } else {
        puts("skip - jobs as an unprivileged user (not root)");
    }
    if (isolation_best() == ISOLATION_BUBBLEWRAP)
        add_for_kind(tests, KIND_BUBBLEWRAP);
    else
        puts("skip - jobs under bubblewrap (it does not work here)");
    fflush(stdout);
}
