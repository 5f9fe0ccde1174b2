"""The bookmark that sends an open forum page to the check, for a board that pbp cannot read."""

import json
from urllib.parse import quote

# It posts a form, which a page's own policy forbids less often than a script's request.
_SCRIPT = """(()=>{{const f=document.createElement('form');
Object.assign(f,{{method:'post',action:{action},enctype:'multipart/form-data',acceptCharset:'utf-8'}});
for(const[name,value]of[['token',{token}],['url',location.href],['page',document.documentElement.outerHTML]])
f.append(Object.assign(document.createElement('input'),{{type:'hidden',name,value}}));
document.body.append(f);f.submit();f.remove()}})()"""


def bookmarklet(base: str, token: str) -> str:
    script = _SCRIPT.format(action=json.dumps(f"{base}/check/page"), token=json.dumps(token))
    return "javascript:" + quote(script.replace("\n", ""), safe="()=>{},;:.[]'/")
