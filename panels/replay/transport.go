package replay

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/data"
	"vitrine/internal/format"
	"vitrine/theme"
)

type transport struct {
	buttons [7]theme.Button
	time    theme.Field
	speed   theme.Slider
	fit     theme.Button
}

var (
	iconPlay, iconPause    = theme.NewIcon(icons.AVPlayArrow), theme.NewIcon(icons.AVPause)
	iconFirst, iconLast    = theme.NewIcon(icons.AVSkipPrevious), theme.NewIcon(icons.AVSkipNext)
	iconBack, iconOn       = theme.NewIcon(icons.NavigationChevronLeft), theme.NewIcon(icons.NavigationChevronRight)
	iconBackward, iconLoop = theme.NewIcon(icons.AVFastRewind), theme.NewIcon(icons.AVRepeat)
)

// buttonActions lists the transport's buttons, from left to right.
func (p *panel) buttonActions() [7]theme.Action {
	const frame = 1.0 / 30
	playing := p.player.playing
	from, to := p.orWhole(p.now.Range)
	play := theme.Action{Name: "Play", Shortcut: "Space", Icon: iconPlay, Do: func() { p.play(false) }}
	backward := theme.Action{Name: "Play backward", Shortcut: "R", Icon: iconBackward, Do: func() { p.play(true) }}
	if playing {
		play.Name, play.Icon, play.Do = "Pause", iconPause, p.pause
		backward.Checked, backward.Do = p.now.Backward, func() { p.change("", func(s *State) { s.Backward = !s.Backward }) }
	}
	return [...]theme.Action{
		{Name: "Go to the start", Shortcut: "Home", Icon: iconFirst, Do: func() { p.goTo(from) }},
		{Name: "Step back", Shortcut: "Left", Icon: iconBack, Do: func() { p.step(-1, frame) }},
		backward, play,
		{Name: "Step forward", Shortcut: "Right", Icon: iconOn, Do: func() { p.step(1, frame) }},
		{Name: "Go to the end", Shortcut: "End", Icon: iconLast, Do: func() { p.goTo(to) }},
		{Name: "Loop", Shortcut: "L", Icon: iconLoop, Checked: p.now.Loop, Do: func() { p.change("Switch looping", func(s *State) { s.Loop = !s.Loop }) }},
	}
}

func (p *panel) transportActions() []theme.Action {
	buttons := p.buttonActions()
	return append(buttons[:],
		theme.Action{Name: "Leap back", Shortcut: "Shift+Left", Do: func() { p.step(-1, 1) }},
		theme.Action{Name: "Leap forward", Shortcut: "Shift+Right", Do: func() { p.step(1, 1) }},
		theme.Action{Name: "Previous change", Shortcut: ",", Do: func() { p.step(-1, 0) }},
		theme.Action{Name: "Next change", Shortcut: ".", Do: func() { p.step(1, 0) }},
		theme.Action{Name: "Go to the fullest picture", Do: func() { p.goTo(p.screen.fullest) }},
		theme.Action{Name: "Faster", Shortcut: "Up", Do: func() { p.setSpeed(p.speed() * 2) }},
		theme.Action{Name: "Slower", Shortcut: "Down", Do: func() { p.setSpeed(p.speed() / 2) }},
		p.fitSpeedAction())
}

func (p *panel) fitSpeedAction() theme.Action {
	return theme.Action{Name: fmt.Sprintf("Fit into %d s", fitSeconds), Checked: p.now.Speed <= 0, Do: func() {
		if p.now.Speed <= 0 {
			p.setSpeed(p.speed())
		} else {
			p.change("Set the speed", func(s *State) { s.Speed = 0 })
		}
	}}
}

func (p *panel) setSpeed(speed float64) {
	p.change("Set the speed", func(s *State) { s.Speed = min(max(math.Round(speed), 1), mostSpeed) })
}

// speedScale runs over the speed's logarithm.
var speedScale = theme.Scale{
	Label: "Speed", Max: math.Log10(mostSpeed),
	Spell: func(log float64) string {
		if log < 0 {
			return format.Number(math.Pow(10, log)) + "×"
		}
		return format.Count(int64(math.Round(math.Pow(10, log)))) + "×"
	},
	Parse: func(text string) (float64, bool) {
		speed, err := strconv.ParseFloat(strings.Trim(strings.ReplaceAll(text, ",", ""), " x×"), 64)
		return math.Log10(speed), err == nil && speed > 0 && !math.IsInf(speed, 0)
	},
}

func (p *panel) layoutTransport(gtx layout.Context, r image.Rectangle) {
	const timeWidth, speedWidth, roomForAll = 160, 250, 800
	th, t := p.env.Theme, &p.transport
	var leading []layout.Widget
	for i, action := range p.buttonActions() {
		leading = append(leading, th.IconButton(&t.buttons[i], action))
	}
	text := data.TimeText(p.readout())
	if p.player.playing && p.speed() > 100 {
		text = text[:len(text)-len(".000")]
	}
	leading = append(leading, theme.Width(timeWidth, th.TextField(&t.time, theme.Text{Label: "Time", Value: text, Committed: func(typed string) {
		if ms, err := p.events.ParseTime(typed); err != nil {
			p.env.Inform(err.Error())
		} else {
			p.goTo(ms)
		}
	}})), th.Label("UTC").Faint().Layout)
	speed := th.Slider(&t.speed, speedScale, math.Log10(p.speed()), func(log float64) { p.setSpeed(math.Pow(10, log)) })
	row := theme.Spread(leading, speed)
	if r.Dx() >= gtx.Dp(roomForAll) {
		row = theme.Spread(leading, theme.Blank, th.Label("Speed").Dim().Layout, theme.Width(speedWidth, speed), th.Checkbox(&t.fit, p.fitSpeedAction()))
	}
	theme.Strip(gtx, r, th.Bar, row)
}
