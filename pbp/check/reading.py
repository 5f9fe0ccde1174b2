"""A post as it is read before any ledger is asked: its text, its proofs and its labels."""

import re
from dataclasses import dataclass, replace

from pbp.check.claims import Claim, find_claims
from pbp.check.mentions import Mention, of_proof
from pbp.check.proofs import find_proofs
from pbp.engines.page import Post
from pbp.markup.parsing import visible
from pbp.markup.visible import Visible

_CUT_HERE = re.compile(r"[0-9a-f]? ?\[?\.\.\.")


@dataclass
class Reading:
    post: Post
    page: Visible
    claims: list[Claim]
    mentions: list[Mention]
    prose: str = ""


def read(post: Post, *, rendered: bool) -> Reading:
    page = visible(post.body, rendered=rendered)
    mentions = []
    for proof in find_proofs(page):
        mention = of_proof(proof)
        is_cut = post.cut_short and _CUT_HERE.match(page.text, proof.end)
        if mention.finding.verdict == "damaged" and (
            is_cut or page.is_quoted(proof.start, proof.end)
        ):
            # A feed or a quote may end in the middle of a link.
            mentions += [of_proof(replace(proof, receipt=""))] if proof.code else []
        else:
            mentions.append(mention)
    return Reading(post, page, find_claims(page.text), mentions)
