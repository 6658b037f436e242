package query

import (
	"math/big"
	"slices"
)

// interval is the integers from lo to hi, both included.
type interval struct{ lo, hi *big.Int }

func intervalOf(lo, hi int64) *interval { return &interval{big.NewInt(lo), big.NewInt(hi)} }

// bitsInterval is the range of an integer type.
func bitsInterval(bits int, signed bool) *interval {
	if !signed {
		return &interval{new(big.Int), plus(new(big.Int).Lsh(big.NewInt(1), uint(bits)), -1)}
	}
	hi := bitsInterval(bits-1, false).hi
	return &interval{new(big.Int).Not(hi), hi}
}

func plus(n *big.Int, more int64) *big.Int { return new(big.Int).Add(n, big.NewInt(more)) }

func (i *interval) contains(other *interval) bool {
	return i.lo.Cmp(other.lo) <= 0 && other.hi.Cmp(i.hi) <= 0
}

// mapped applies a function that keeps the order.
func (i *interval) mapped(f func(*big.Int) *big.Int) *interval { return &interval{f(i.lo), f(i.hi)} }

// size counts the integers, up to just past MaxRows.
func (i *interval) size() int {
	if width := new(big.Int).Sub(i.hi, i.lo); width.BitLen() < 32 {
		return int(width.Int64()) + 1
	}
	return MaxRows + 1
}

// union is nil, for unknown, if either is.
func (i *interval) union(other *interval) *interval {
	if i == nil || other == nil {
		return nil
	}
	return &interval{
		slices.MinFunc([]*big.Int{i.lo, other.lo}, (*big.Int).Cmp),
		slices.MaxFunc([]*big.Int{i.hi, other.hi}, (*big.Int).Cmp),
	}
}
