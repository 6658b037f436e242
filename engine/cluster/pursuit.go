package cluster

import (
	"slices"
	"time"

	"vitrine/engine/cluster/link"
	"vitrine/engine/insitu/wire"
)

// tendPace is how often the ranks look after a user's simulation while no state is wanted of it.
const tendPace = 200 * time.Millisecond

// pursuit is what the conductor knows of a user's simulation.
type pursuit struct {
	parameters []wire.Parameter
	settings   []wire.Setting // not yet passed on
	ended      *link.EndError
	due        bool // for a look
}

// set keeps the last word on each parameter.
func (p *pursuit) set(setting wire.Setting) {
	if slices.ContainsFunc(p.parameters, func(declared wire.Parameter) bool { return declared.Name == setting.Name }) {
		p.settings = append(slices.DeleteFunc(p.settings, func(s wire.Setting) bool { return s.Name == setting.Name }), setting)
	}
}

// planFollowing fetches a state only once the last is being drawn, so a simulation that nobody watches copies nothing.
func (c *conductor) planFollowing(fetch, publishing bool) *following {
	if !publishing && (c.ended != nil || !fetch && !c.due && len(c.settings) == 0) {
		return nil
	}
	f := &following{Fetch: fetch, Set: c.settings}
	c.settings, c.due = nil, false
	return f
}

func (c *conductor) learn(n news) {
	c.steered = c.steered || n.ended != c.ended || !slices.Equal(n.parameters, c.parameters)
	if c.parameters, c.ended = n.parameters, n.ended; n.fresh {
		c.owed, c.steppedAt = max(c.owed-1, 0), c.frames
	}
}
