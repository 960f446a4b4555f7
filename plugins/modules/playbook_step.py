#!/usr/bin/python
# Copyright: cloudkube.clusters maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: playbook_step
short_description: Internal to the collection's own playbooks
version_added: 0.2.0
author:
  - cloudkube.clusters maintainers (!UNKNOWN)
description:
  - Does a step of the playbooks C(drift), C(plan), C(apply) and C(upgrade) for all hosts in one process.
  - Its options and results can change in any release. In your own playbooks, use M(cloudkube.clusters.cluster_fleet).
"""

EXAMPLES = r"""
- name: Use the playbook that needs it
  ansible.builtin.import_playbook: cloudkube.clusters.drift
"""
