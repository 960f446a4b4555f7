package ack

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Sending sysctl restarts every node, and no read shows that it arrived. So its receipt is written first, as a promise:
// the digest, and the id of the pool's last task of node_config. If the next such task has succeeded, the promise was kept.
const (
	promiseMark = "-after-"
	noTask      = "none"
	// voidPromise matches no value, and still says that the pool may have some.
	voidPromise = "1-unknown"
)

// sysctlPromise is what the pool's tag and ACK's tasks say of the last attempt to send sysctl.
type sysctlPromise struct {
	// lastTask is "" if the tasks were not read.
	lastTask string
	// open tells that no task has followed the promise yet.
	open bool
}

func sysctlField() *schema.Field { return NodePool.Fields().Find(sysctlPath) }

// resolveSysctl counts the task's sysctl as sent if a promise of it was kept. live holds it already if it has a receipt.
func (p *pool) resolveSysctl(ctx context.Context, desired, live jsondoc.Object) error {
	wanted := jsondoc.Get(desired, sysctlPath)
	digest, after, promised := strings.Cut(jsondoc.Text(p.receipts.tags[receiptKey(sysctlField())]), promiseMark)
	due := wanted != nil && jsondoc.Get(live, sysctlPath) == nil && nodeCount(live) > 0
	if p.promise = (sysctlPromise{}); !due && !promised || desired["node_config"] == nil || p.poolID == "" {
		return nil
	}
	listed, listErr := p.tasksOfKind(ctx, isNodeConfig)
	tasks, err := p.tasksOfPool(ctx, listed, p.poolID, func(task alibaba.Task) bool { return !promised || task.ID == after })
	if err := cmp.Or(listErr, err); err != nil {
		p.promise.open = promised
		return p.skipCheck(ctx, "whether sysctl was sent before", err)
	}
	p.promise.lastTask = cmp.Or(lo.FirstOrEmpty(tasks).ID, noTask)
	if !promised || after != noTask && lo.LastOrEmpty(tasks).ID != after {
		return nil
	}
	since := slices.DeleteFunc(tasks, func(task alibaba.Task) bool { return task.ID == after })
	p.promise.open = len(since) == 0
	if wanted != nil && digest == receiptValue(wanted) && lo.LastOrEmpty(since).Succeeded && !p.receipts.wasSent(sysctlField()) {
		p.receipts.sent = append(p.receipts.sent, sysctlField())
	}
	return nil
}

// planPromise returns the step that must come before a change of node_config, if any.
// A change without sysctl withdraws an open promise, which it would seem to keep.
func (p *pool) planPromise(call schema.Call, live jsondoc.Object) []reconcile.Step {
	key, value, name := receiptKey(sysctlField()), voidPromise, "note that sysctl was not sent"
	switch sends := schema.HasPath(call.Changes, sysctlField().OptionPath()); {
	case p.receipts.wasSent(sysctlField()):
		return nil
	case sends && p.promise.lastTask != "":
		value, name = receiptValue(jsondoc.Get(p.given, sysctlPath))+promiseMark+p.promise.lastTask, "note that sysctl is about to be sent"
	case !p.promise.open:
		return nil
	}
	if p.receipts.tags[key] == value {
		return nil
	}
	return []reconcile.Step{{ID: "promise/" + value, Name: name, Start: p.addTags([]any{jsondoc.Object{"key": key, "value": value}}, live)}}
}
