package kubetest

import (
	"context"
	"net/http"
	"sync"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
)

// NoNode is the schedulerName of pods that run without a node.
const NoNode = "emulator-no-node"

// kubelet plays the kubelet of every node. It sleeps until a watch or a pod's timer wakes it.
type kubelet struct {
	cluster *Cluster
	wake    chan struct{}

	mu sync.Mutex
	// pods are by uid, and the nodes by name.
	pods                     map[string]*pod
	readyNodes, removedNodes map[string]bool
}

// write is a request about one version of a pod.
type write struct {
	pod          *pod
	method, path string
	body         object
}

func startKubelet(c *Cluster) (stop func()) {
	k := &kubelet{
		cluster: c, wake: make(chan struct{}, 1),
		pods: map[string]*pod{}, readyNodes: map[string]bool{}, removedNodes: map[string]bool{},
	}
	ctx, cancel := context.WithCancel(context.Background())
	var group sync.WaitGroup
	group.Go(func() { c.watch(ctx, nodesPath, func() { k.change(func() { clear(k.readyNodes) }) }, k.seeNode) })
	group.Go(func() { c.watch(ctx, "/api/v1/pods", func() { k.change(func() { clear(k.pods) }) }, k.seePod) })
	group.Go(func() { k.run(ctx) })
	return func() {
		cancel()
		group.Wait()
	}
}

// change runs f under the lock and wakes the loop.
func (k *kubelet) change(f func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	f()
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

func (k *kubelet) seeNode(node object, deleted bool) {
	name := doc.String(node, "metadata.name")
	k.change(func() { k.readyNodes[name], k.removedNodes[name] = !deleted && isReady(node), deleted })
}

func (k *kubelet) seePod(document object, deleted bool) {
	uid := doc.String(document, "metadata.uid")
	k.change(func() {
		if deleted {
			delete(k.pods, uid)
			return
		}
		if k.pods[uid] == nil {
			k.pods[uid] = &pod{}
		}
		k.pods[uid].doc, k.pods[uid].written = document, false
	})
}

func (k *kubelet) run(ctx context.Context) {
	for {
		writes, next := k.plan(time.Now())
		for _, w := range writes {
			// A conflict needs no retry: the watch brings the newer version.
			if status, _, _ := k.cluster.send(ctx, w.method, w.path, w.body); status == 0 || status >= http.StatusInternalServerError {
				time.AfterFunc(retryPause, func() { k.change(func() { w.pod.written = false }) })
			}
		}
		var timer <-chan time.Time
		if !next.IsZero() {
			timer = time.After(time.Until(next))
		}
		select {
		case <-ctx.Done():
			return
		case <-k.wake:
		case <-timer:
		}
	}
}

// plan returns the writes that are due, and when the next one is, if ever.
func (k *kubelet) plan(now time.Time) (writes []*write, next time.Time) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, p := range k.pods {
		if p.written {
			continue
		}
		var (
			w   *write
			due time.Time
		)
		switch node := doc.String(p.doc, "spec.nodeName"); {
		case k.removedNodes[node]:
			w = p.finish(now)
		case doc.Has(p.doc, "metadata.deletionTimestamp"):
			w, due = p.stop(now)
		case k.readyNodes[node] || doc.String(p.doc, "spec.schedulerName") == NoNode:
			w, due = p.start(now)
		}
		if w != nil {
			writes, p.written = append(writes, w), true
		}
		if !due.IsZero() && (next.IsZero() || due.Before(next)) {
			next = due
		}
	}
	return writes, next
}
