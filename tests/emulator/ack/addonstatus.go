package ack

import "slices"

// addonStatus serves the deprecated read that alone tells how ModifyClusterAddon ended.
func (s *Service) addonStatus(r *request) (any, error) {
	names, err := queryList[string](r, "componentIds")
	if err := firstError(r.requireQuery("componentIds"), err); err != nil {
		return nil, err
	}
	c, reply := r.cluster, object{}
	for _, name := range names {
		e, version, next := findEntry(name), "", ""
		if a := c.addons[name]; a != nil {
			version = a.version
			if latest := e.latest(c.version()); slices.Contains(e.newer(version), latest) {
				next = latest
			}
		} else if len(e.Versions) == 0 {
			continue
		}
		reply[name] = object{
			"addon_info":  object{"component_name": name, "version": version, "ready_to_upgrade": next},
			"can_upgrade": next != "", "tasks": s.lastRollout(c, name),
		}
	}
	return reply, nil
}

func (s *Service) lastRollout(c *cluster, name string) object {
	for _, t := range slices.Backward(s.tasks) {
		if t.cluster != c || !slices.Contains(t.addons, name) {
			continue
		}
		view := object{"status": "Success", "created_at": timestamp(t.created), "is_canceled": t.state == canceled, "message": t.failure}
		switch {
		case t.state == paused:
			view["status"] = "Pause"
		case t.running():
			view["status"] = "Running"
		case t.state == canceled:
			view["status"] = "Canceled"
		case t.failure != "":
			view["status"], view["error"] = "Failed", t.summary()["error"]
		}
		if !t.running() {
			view["finished_at"] = timestamp(t.ended)
		}
		return view
	}
	return object{"status": "NoUpgrade", "is_canceled": false, "message": ""}
}
