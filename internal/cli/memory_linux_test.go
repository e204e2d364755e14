package cli

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

// limited runs a command in a new process under the options of ulimit, which must hold before the program is loaded.
func limited(t *testing.T, options, line string) (status int, stderr string) {
	command, log := child(t, "none", line)
	command.Path = testbed.Must(exec.LookPath("sh"))
	command.Args = append([]string{"sh", "-c", "ulimit " + options + ` && exec "$@"`, "sh"}, command.Args...)
	command.Env = append(command.Env, "GOMAXPROCS=16") // each thread takes addresses
	return statusOf(command), log.String()
}

func TestUnderAUlimitAJobRunsOrIsRefusedBeforehand(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, options := range []string{"-v 2000000", "-d 600000"} {
		for range 3 { // whether a thread finds room is a matter of timing
			if status, stderr := limited(t, options, "erode --size 256 --threads 16 -o small.png"); status != statusDone {
				t.Fatalf("ulimit %s: a small map ends with %d, and says %.500s", options, status, stderr)
			}
		}
		for _, line := range []string{
			"erode --size 8129 -o large.png",
			"erode --size 8129 -o large.gully",
			"convert small.png --size 16385 -o large.png",
			"render small.png --size 16384 -o large.png",
		} {
			status, stderr := limited(t, options, line)
			if status != statusFailed || !strings.Contains(stderr, "raise the limit of ulimit") || strings.Contains(stderr, "eroded") {
				t.Errorf("ulimit %s: %s ends with %d, and says %.500s", options, line, status, stderr)
			}
		}
	}
}
