package cluster

import (
	"context"
	"fmt"
	"net"
	"slices"

	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/panels"
	"vitrine/panels/kit/orbit"
	"vitrine/theme"
)

var (
	iconPlay         = theme.NewIcon(icons.AVPlayArrow)
	iconPause        = theme.NewIcon(icons.AVPause)
	iconStep         = theme.NewIcon(icons.AVSkipNext)
	iconMeasurements = theme.NewIcon(icons.ActionTimeline)
)

func (p *panel) Actions() []theme.Action {
	return slices.Concat(
		[]theme.Action{p.pauseAction(), p.stepAction(), p.serialAction(), p.startAction(), p.stopAction(), {}},
		[]theme.Action{p.boxesAction(), p.tintAction(), p.measurementsAction()}, p.lookActions(), []theme.Action{{}},
		p.saveActions(), []theme.Action{{}}, p.viewActions(), orbit.Actions(p.camera(), p.moveCamera))
}

func (p *panel) viewActions() []theme.Action {
	return append([]theme.Action{p.fitAction()}, orbit.StandardViews(p.camera(), p.directions(), p.moveCamera)...)
}

// steering makes an action that needs a run under way.
func (p *panel) steering(action theme.Action, command link.Command) theme.Action {
	action.Disabled, action.Do = p.run.live() == nil || p.status == nil || p.status.Ended != nil || p.origin() == link.Still, func() { p.run.send(command) }
	return action
}

// A user's simulation never waits, so there it is only the picture that pauses.
func (p *panel) pauseAction() theme.Action {
	pause, resume := "Pause", "Resume"
	if p.origin() == link.Attached {
		pause, resume = "Hold the picture", "Follow the simulation"
	}
	if p.status != nil && !p.status.Paused {
		return p.steering(theme.Action{Name: pause, Shortcut: "Space", Icon: iconPause}, link.Command{Paused: new(true)})
	}
	return p.steering(theme.Action{Name: resume, Shortcut: "Space", Icon: iconPlay}, link.Command{Paused: new(false)})
}

func (p *panel) stepAction() theme.Action {
	name := "Take one step"
	if p.origin() == link.Attached {
		name = "Fetch the next step"
	}
	return p.steering(theme.Action{Name: name, Shortcut: ".", Icon: iconStep}, link.Command{Step: true})
}

func (p *panel) serialAction() theme.Action {
	overlapping := p.status == nil || !p.status.Serial
	return p.steering(theme.Action{Name: "Overlap the stages", Shortcut: "O", Checked: overlapping}, link.Command{Serial: &overlapping})
}

func (p *panel) boxesAction() theme.Action {
	return panels.Toggle(p.own, p.now, "Domain boxes", "B", func(s *State) *bool { return &s.Boxes })
}

func (p *panel) tintAction() theme.Action {
	return panels.Toggle(p.own, p.now, "Tint by rank", "T", func(s *State) *bool { return &s.Tint })
}

func (p *panel) darkAction() theme.Action {
	return panels.Toggle(p.own, p.now, "Dark matter", "D", func(s *State) *bool { return &s.DarkMatter })
}

func (p *panel) measurementsAction() theme.Action {
	action := panels.Toggle(p.own, p.now, "Measurements", "M", func(s *State) *bool { return &s.Measurements })
	action.Icon = iconMeasurements
	return action
}

func (p *panel) connection() *data.Connection {
	c, _ := p.env.Dataset.Data.(*data.Connection)
	return c
}

func (p *panel) simulation() *data.Simulation {
	s, _ := p.env.Dataset.Data.(*data.Simulation)
	return s
}

// attaches reports whether what is shown goes on without the workbench.
func (p *panel) attaches() bool { return p.connection() != nil || p.simulation() != nil }

func (p *panel) origin() link.Origin {
	if p.about == nil {
		return link.Stepped
	}
	return p.about.Origin
}

func (p *panel) ranksToStart() int {
	if p.lacking != nil {
		return 1
	}
	return min(max(p.now.Ranks, 1), session.MostRanks)
}

func (p *panel) startAction() theme.Action {
	if c := p.connection(); c != nil {
		return theme.Action{Name: "Attach", Disabled: p.run.live() != nil || p.run.starting(), Do: func() { p.run.attach(c) }}
	}
	action := theme.Action{Name: "Start", Do: func() { p.run.simulate(p.ranksToStart(), false) }}
	if p.simulation() != nil {
		action.Name = "Attach"
	}
	return action
}

func (p *panel) stopAction() theme.Action {
	action := theme.Action{Name: "Stop", Disabled: p.run.live() == nil && !p.run.starting(), Do: p.run.stop}
	if p.simulation() != nil || p.connection() != nil && (p.run.attempt == nil || !p.run.attempt.owned()) {
		action.Name = "Detach"
	}
	return action
}

// restartAction starts again what has ended, on as many ranks. Another's job is started again only if it ran on this machine.
func (p *panel) restartAction() (action theme.Action, possible bool) {
	c, about := p.connection(), p.about
	switch {
	case about == nil:
		return action, false
	case c == nil:
		return theme.Action{Name: "Restart", Do: func() { p.run.simulate(len(about.Ranks), false) }}, true
	}
	host, _, _ := net.SplitHostPort(c.Address) // it has been dialled
	here := net.ParseIP(host).IsLoopback() && p.lacking == nil && len(about.Ranks) <= session.MostRanks
	return theme.Action{Name: "Restart", Do: func() { p.run.launch(len(about.Ranks), about.Source, about.Options) }}, here
}

func (p *panel) saveActions() []theme.Action {
	live, frame := p.run.live(), p.frame
	export := func(title string, extensions []string, content func(context.Context) (any, error)) func() {
		return func() {
			p.env.Export(p.env.Dataset.Ctx, panels.Export{
				Title: title, Name: fmt.Sprintf("%s-step-%d", p.env.Dataset.Stem(), frame.Step), Extensions: extensions,
				Write: func(ctx context.Context, path string) error {
					value, err := content(ctx)
					if err != nil {
						return err
					}
					return p.env.Write(ctx, path, value)
				},
			})
		}
	}
	return []theme.Action{
		{Name: "Save a snapshot…", Shortcut: "Ctrl+E", Disabled: live == nil || frame == nil || p.origin() != link.Stepped,
			Do: export("Save a snapshot", []string{".gadget", ".tipsy"}, func(ctx context.Context) (any, error) { return live.Snapshot(ctx) })},
		{Name: "Save the frame…", Disabled: frame == nil || frame.View.Moving || !frame.Lossless,
			Do: export("Save the frame", []string{".png"}, func(context.Context) (any, error) { return frame.Picture, nil })},
	}
}
