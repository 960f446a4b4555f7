package ack

import (
	"cmp"
	"fmt"

	"cloudkube/clusters/tests/emulator/doc"
)

const defaultParallelism = 10

func checkRollingPolicy(body object) error {
	errs := []error{
		between(body, "rolling_policy.max_parallelism", 0, defaultParallelism),
		between(body, "rolling_policy.max_failed_nodes", 0, unlimited),
		oneOf(body, "rolling_policy.pause_policy", "FirstBatch", "EveryBatch", "NotPause"),
	}
	if doc.Int(body, "rolling_policy.batch_interval") != 0 {
		errs = append(errs, between(body, "rolling_policy.batch_interval", 5, 120))
	}
	return firstError(errs...)
}

// named returns the nodes in the request's node_names, or all if it has none.
func (p *pool) named(r *request) ([]*node, error) {
	if names := doc.List[string](r.body, "node_names"); len(names) > 0 {
		return p.pick(names, func(n *node) string { return n.name })
	}
	return p.nodes, nil
}

// rollingTask returns a task that changes nodes under the request's rolling_policy.
// The pool takes its new settings at the end, so a task that stops early leaves the old ones and some changed nodes.
func (s *Service) rollingTask(r *request, kind string, p *pool, after object, pending []*node, change func([]*node)) *task {
	t := s.poolTask(r, kind, p, after, func(object) {})
	policy, failures := doc.Child(r.body, "rolling_policy"), 0
	tolerated := doc.Int(policy, "max_failed_nodes")
	roll := func(count int) {
		var reached []*node
		for ; count > 0 && failures <= tolerated; count-- {
			n, status := pending[0], "success"
			switch pending = pending[1:]; {
			case s.quirks.SkippedNodes > 0:
				s.quirks.SkippedNodes--
				continue
			case s.quirks.FailingUpdates > 0:
				s.quirks.FailingUpdates--
				failures, status = failures+1, "failed"
			default:
				reached = append(reached, n)
			}
			t.results = append(t.results, object{"data": n.id, "status": status})
		}
		change(reached)
	}
	batch, first, store := cmp.Or(doc.Int(policy, "max_parallelism"), defaultParallelism), true, t.apply
	t.batch = func() bool {
		pause := len(pending) > batch && (policy["pause_policy"] == "EveryBatch" || policy["pause_policy"] == "FirstBatch" && first)
		if first = false; pause {
			roll(batch)
		}
		return pause && failures <= tolerated
	}
	t.apply = func() error {
		if roll(len(pending)); failures > tolerated {
			return fmt.Errorf("%d nodes failed, and max_failed_nodes is %d", failures, tolerated)
		}
		return store()
	}
	return t
}
