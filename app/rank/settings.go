package rank

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/pflag"

	"vitrine/engine/cluster"
	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/engine/nbody"
	"vitrine/loaders/connection"
)

// BuiltIn is what runs where no snapshot is named.
const BuiltIn = "example:galaxies"

// Settings are the flags that vitrine-rank and `vitrine cluster` share.
type Settings struct {
	Listen  string
	Steps   int // -1 is no limit
	Serial  bool
	Options nbody.Options

	flags *pflag.FlagSet
}

// AddTo defines the flags.
func (s *Settings) AddTo(flags *pflag.FlagSet) {
	s.flags = pflag.NewFlagSet("", pflag.ContinueOnError)
	s.flags.StringVar(&s.Listen, "listen", link.Loopback, "the `address` at which rank 0 waits for viewers; 0.0.0.0 is every one it has")
	s.flags.IntVar(&s.Steps, "steps", -1, "pause after so many steps; 0 shows the data as loaded")
	s.flags.Lookup("steps").DefValue = "0" // which the help does not show
	s.flags.BoolVar(&s.Serial, "serial", false, "run the stages one after another, not overlapping")
	s.flags.IntVar(&s.Options.Count, "particles", 0, "size of the built-in simulation (default: what suits the device)")
	s.flags.Float64Var(&s.Options.Gravity, "gravity", 0, "the gravitational constant in the snapshot's units (default: inferred)")
	flags.AddFlagSet(s.flags)
}

// Check fails on a value that makes no sense.
func (s *Settings) Check() error {
	const leastParticles = 100
	switch count := s.Options.Count; {
	case s.flags.Changed("steps") && s.Steps < 0:
		return errors.New("--steps must not be negative")
	case count != 0 && (count < leastParticles || count > data.MostParticles):
		return fmt.Errorf("--particles must be between %d and %d", leastParticles, data.MostParticles)
	case !(s.Options.Gravity >= 0) || math.IsInf(s.Options.Gravity, 0):
		return errors.New("--gravity must be a positive number")
	case s.Listen == "":
		return errors.New("--listen needs an address")
	}
	return nil
}

// Args spells the flags that were given, to pass them on.
func (s *Settings) Args() (args []string) {
	s.flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			args = append(args, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return args
}

// Config returns the run of the snapshot that open reads from path. With a file named, others can attach by that,
// and cleanUp removes it after the run.
func (s *Settings) Config(path string, open func(context.Context) (data.Dataset, error), connectionFile string) (config cluster.Config, cleanUp func()) {
	config.Pacing = cluster.Pacing{Paused: s.Steps == 0, Serial: s.Serial, Steps: s.Steps}
	config.Start = cluster.Gravity(path, func(ctx context.Context) (*data.Particles, error) {
		dataset, err := open(ctx)
		if snapshot, ok := dataset.(*data.Particles); ok || err != nil {
			return snapshot, err
		}
		return nil, fmt.Errorf("%s: it is no particle snapshot; name a Tipsy or Gadget file, or %s", path, BuiltIn)
	}, s.Options)
	var c data.Connection
	if connectionFile != "" {
		config.Serve = func(server *link.Server) (err error) {
			if c, err = server.Listen(s.Listen); err != nil {
				return err
			}
			return connection.Write(connectionFile, c)
		}
	}
	return config, func() { c.RemoveFile(connectionFile) }
}
