package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"vitrine/engine/cluster/link"
	"vitrine/engine/insitu/wire"
	"vitrine/engine/volume"
)

// clusterChoices are what `vitrine cluster` chooses in place of a monitor.
type clusterChoices struct {
	mode     *volume.Mode
	level    *float64
	settings []wire.Setting
}

func (c *clusterChoices) addChoices(flags *pflag.FlagSet) {
	flags.Func("mode", "the `mode` in which the frames show a volume or a grid: surface, volume or maximum", func(name string) error {
		mode, known := map[string]volume.Mode{"surface": volume.Surfaces, "volume": volume.Direct, "maximum": volume.Maximum}[name]
		if c.mode = &mode; !known {
			return errors.New("use surface, volume or maximum")
		}
		return nil
	})
	levelFlag(flags, &c.level)
	flags.Func("set", "steer a parameter that your simulation has declared, as `NAME=VALUE`; may be repeated", func(text string) error {
		at := strings.LastIndex(text, "=")
		var value float64
		if at < 1 || !scanNumbers(text[at+1:], &value) {
			return errors.New("write it like viscosity=0.01")
		}
		c.settings = append(c.settings, wire.Setting{Name: text[:at], Value: value})
		return nil
	})
}

func (c *clusterChoices) look(path string, about *link.About) (look link.GridLook, err error) {
	switch {
	case about.Grid == nil && (c.mode != nil || c.level != nil):
		return look, fmt.Errorf("%s: it holds particles, and --mode and --level are for volumes", path)
	case c.mode != nil:
		look.Mode = *c.mode
	case about.Grid != nil && c.level == nil:
		look.Mode = about.Grid.Mode()
	}
	if c.level != nil {
		look.Level, look.HasLevel = *c.level, true
	}
	return look, nil
}

// steer sends the settings, if all are of declared parameters and within their ranges.
func (c *clusterChoices) steer(path string, run *link.Client) error {
	declared := run.About.Parameters
	for _, setting := range c.settings {
		if slices.ContainsFunc(declared, func(p wire.Parameter) bool {
			return p.Name == setting.Name && setting.Value >= p.Min && setting.Value <= p.Max
		}) {
			continue
		}
		ranges := []string{"none"}
		for i, p := range declared {
			ranges = append(ranges[:i], fmt.Sprintf("%q from %g to %g", p.Name, p.Min, p.Max))
		}
		return fmt.Errorf("%s: %q cannot be set to %g; its parameters are: %s", path, setting.Name, setting.Value, strings.Join(ranges, ", "))
	}
	for _, setting := range c.settings {
		run.Send(link.Command{Set: &setting})
	}
	return nil
}
