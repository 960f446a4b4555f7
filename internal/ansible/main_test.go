package ansible

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

func echo(name string) Module {
	return Module{Name: name, Run: func(_ context.Context, t *Task, args jsondoc.Object) (Result, error) {
		if args["panic"] != nil {
			panic("boom")
		}
		return Result{"module": name, "args": args, "check": t.CheckMode}, nil
	}}
}

func call(t *testing.T, executable, args string) Result {
	t.Helper()
	return start(t.Context(), []Module{echo("one"), echo("two")}, []string{executable, "-"}, strings.NewReader(args))
}

func TestTheNamePicksTheModule(t *testing.T) {
	require.Equal(t, "two", call(t, "/tmp/x/AnsiballZ_two", `{"_ansible_module_name": "one"}`)["module"])
	require.Equal(t, "two", call(t, "all", `{"_ansible_module_name": "cloudkube.clusters.two"}`)["module"])
	require.Contains(t, call(t, "all", `{}`)["msg"], "under a module's name: one, two")
}

func TestArgsFiles(t *testing.T) {
	for _, args := range []string{
		`{"a": "b", "_ansible_check_mode": true, "_ansible_future": 1}`,
		"\ufeff{\"a\": \"b\",\r\n\"_ansible_check_mode\": \"yes\"}\r\n\r\n",
		`{"ANSIBLE_MODULE_ARGS": {"a": {"__ansible_unsafe": "b"}, "_ansible_check_mode": "True"}}`,
	} {
		require.Equal(t, Result{"module": "one", "args": jsondoc.Object{"a": "b"}, "check": true, "changed": false}, call(t, "one", args))
	}
	for args, message := range map[string]string{
		``:                    "ends too early",
		`[]`:                  "not a JSON object",
		`{"token": "SECRET"x`: "not valid JSON at byte",
		`{} {}`:               "more text follows",
		"{\"a\": \"\xff\"}":   "not UTF-8",
		`{"a": ` + strings.Repeat("[", 70) + strings.Repeat("]", 70) + `}`: "nested more than 64",
		`{"a": "` + strings.Repeat("x", 16<<20) + `"}`:                     "larger than 16 MiB",
	} {
		result := call(t, "one", args)
		require.Equal(t, true, result["failed"])
		require.Contains(t, result["msg"], message)
		require.NotContains(t, result["msg"], "SECRET")
	}
}

func TestAPanicGivesAResult(t *testing.T) {
	result := call(t, "one", `{"panic": 1}`)
	require.Equal(t, true, result["failed"])
	require.Contains(t, result["msg"], "boom")
}

func TestASignalEndsABlockedRead(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("stopped"))
	blocked, writer := io.Pipe()
	defer writer.Close()
	require.Equal(t, "stopped", start(ctx, []Module{echo("one")}, []string{"one", "-"}, blocked)["msg"])
}
