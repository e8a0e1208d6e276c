#include "support/log.h"

#include "support/test.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

test_log test_log_begin(void)
{
    test_log log = {tmpfile(), dup(STDERR_FILENO)};
    assert_non_null(log.file);
    setenv("NINEFOLD_LOG", "warn", 1);
    dup2(fileno(log.file), STDERR_FILENO);
    return log;
}

static void stop_catching(test_log log)
{
    unsetenv("NINEFOLD_LOG");
    dup2(log.saved_stderr, STDERR_FILENO);
    close(log.saved_stderr);
    rewind(log.file);
}

void test_log_expect_no(test_log log, const char *text)
{
    stop_catching(log);
    char line[1024];
    bool found = false;
    while (!found && fgets(line, sizeof line, log.file))
        found = strstr(line, text);
    fclose(log.file);
    if (found)
        fail_msg("the log has: %s", line);
}

void test_log_expect(test_log log, const char *text)
{
    stop_catching(log);
    char logged[1024] = {0};
    size_t length = fread(logged, 1, sizeof logged - 1, log.file);
    fclose(log.file);
    if (!strstr(logged, text) || length != (*text ? strcspn(logged, "\n") + 1 : 0))
        fail_msg("the log has \"%s\", not one line with \"%s\"", logged, text);
}
