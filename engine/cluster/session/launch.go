package session

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/internal/mpi"
)

// RankProgram is what runs on every rank. RankVariable names the environment variable that gives its path.
const (
	RankProgram  = "vitrine-rank"
	RankVariable = "VITRINE_RANK"
)

// MostRanks bounds the ranks that are started on one machine.
const MostRanks = 256

// findRank looks beside this program, and then on the PATH.
func findRank() (string, error) {
	self, _ := os.Executable() // without it, the PATH remains
	for _, name := range []string{os.Getenv(RankVariable), filepath.Join(filepath.Dir(self), RankProgram), RankProgram} {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("more than one rank needs the program %s beside this one or on the PATH; `make build` makes both", RankProgram)
}

// CanLaunch says what is missing to start several ranks.
func CanLaunch() error {
	if _, err := mpi.Launcher(); err != nil {
		return err
	}
	_, err := findRank()
	return err
}

// job is vitrine-rank under mpirun on this machine.
type job struct {
	cancel  context.CancelFunc
	exited  chan struct{}
	exitErr error

	mu      sync.Mutex
	printed []byte // the end of it
}

var (
	complaint = regexp.MustCompile(`(?m)^` + RankProgram + `: (.*)\n`)
	// What Open MPI prints of a rank that has died.
	obituary = regexp.MustCompile(`process rank (\d+) with PID .* exited on (signal \d+ \([^)]*\))`)
)

// Write keeps what the job prints. A rank that complains has exited, so the rest need not be waited for.
func (j *job) Write(p []byte) (int, error) {
	const kept = 16 << 10
	j.mu.Lock()
	defer j.mu.Unlock()
	j.printed = append(j.printed[max(len(j.printed)-kept, 0):], p...)
	if complaint.Match(j.printed) {
		j.cancel()
	}
	return len(p), nil
}

// failure explains the end of a job that has exited, or gives the fallback where it left no hint.
func (j *job) failure(fallback error) error {
	if found := complaint.FindSubmatch(j.printed); found != nil {
		return errors.New(string(found[1]))
	}
	if found := obituary.FindSubmatch(j.printed); found != nil {
		return fmt.Errorf("rank %s died of %s", found[1], found[2])
	}
	words := strings.Join(strings.Fields(strings.ReplaceAll(string(j.printed), "--", "")), " ")
	return cmp.Or(fallback, fmt.Errorf("mpirun failed (%w): %.400s", cmp.Or(j.exitErr, errors.New("no error")), words))
}

// Launch starts ranks here with arguments for vitrine-rank, and attaches. Ctx bounds only the start.
// The connection file is for others to attach by; without a name it goes in a folder of its own.
func Launch(ctx context.Context, ranks int, connectionFile string, args ...string) (s *Session, err error) {
	program, err := findRank()
	if err := cmp.Or(CanLaunch(), err); err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "vitrine-run-")
	if err != nil {
		return nil, err
	}
	connectionFile = cmp.Or(connectionFile, filepath.Join(folder, "connection.json"))
	earlier, _ := data.ReadConnection(connectionFile) // nil unless another run left one
	life, cancel := context.WithCancel(context.Background())
	j := &job{cancel: cancel, exited: make(chan struct{})}
	go func() {
		defer close(j.exited)
		defer os.RemoveAll(folder)
		var cmd *exec.Cmd
		if cmd, j.exitErr = mpi.Command(life, ranks, program, append([]string{"--connection", connectionFile}, args...)...); j.exitErr == nil {
			cmd.Stdout, cmd.Stderr = j, j
			j.exitErr = mpi.Run(cmd)
		}
	}()
	if s, err = j.attach(ctx, connectionFile, earlier); err != nil {
		j.end()
	}
	return s, err
}

func (j *job) end() {
	j.cancel()
	<-j.exited
}

func (j *job) attach(ctx context.Context, connectionFile string, earlier *data.Connection) (*Session, error) {
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-j.exited:
			return nil, j.failure(nil)
		case <-time.After(20 * time.Millisecond):
		}
		c, err := data.ReadConnection(connectionFile)
		if err != nil || earlier != nil && *c == *earlier {
			continue
		}
		s, err := Attach(ctx, *c)
		if err == nil {
			ranks := hold(s.About.Ranks)
			s.stop = func(why error) error {
				defer c.RemoveFile(connectionFile) // rank 0 cannot if it is killed
				defer ranks.end()
				return j.stop(s.Client, why)
			}
		}
		return s, err
	}
}

// stop asks first, as a launcher that is signalled takes seconds.
func (j *job) stop(client *link.Client, why error) error {
	wait := 3 * time.Second
	if end, told := errors.AsType[*link.EndError](why); told && end.Failed {
		wait = 0
	}
	client.Send(link.Command{Stop: true})
	select {
	case <-j.exited:
	case <-time.After(wait):
	}
	if j.end(); errors.Is(why, link.ErrLost) || errors.Is(why, link.ErrSilent) {
		return j.failure(why)
	}
	return why
}

// Output runs vitrine-rank on ranks here until it ends, and returns what it wrote to standard output.
func Output(ctx context.Context, ranks int, args ...string) ([]byte, error) {
	program, err := findRank()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd, err := mpi.Command(ctx, ranks, program, args...)
	if err != nil {
		return nil, err
	}
	j, out := &job{cancel: cancel}, &bytes.Buffer{}
	cmd.Stdout, cmd.Stderr = out, j
	if j.exitErr = mpi.Run(cmd); j.exitErr != nil {
		return nil, j.failure(nil)
	}
	return out.Bytes(), nil
}
