// The page's style sheet. A series takes its colour from --c, which c0 to c9 and r0 to r9 set.
#pragma once

#include <string_view>

namespace ogive::html {

constexpr std::string_view kStyle = R"css(
:root{color-scheme:light dark;--page:#fff;--ink:#1c2128;--soft:#59636e;--rule:#d5dae0;
--faint:#eceff2;--warn:#b3261e;--c0:#1f6fc4;--c1:#dd6b0d;--c2:#0a9470;--c3:#c2458f;--c4:#7757d1;
--c5:#a58a00;--c6:#1aa3bd;--c7:#cf3535;--c8:#6b7785;--c9:#8a5a36}
@media screen and (prefers-color-scheme:dark){:root{--page:#14181d;--ink:#e4e8ed;--soft:#9ba6b2;
--rule:#39424c;--faint:#232a32;--warn:#ff8a80;--c0:#5aa7f5;--c1:#ffa04d;--c2:#35cfa0;--c3:#f285c1;
--c4:#ab94f7;--c5:#dfc94a;--c6:#62d7ea;--c7:#ff6f6f;--c8:#a3aebb;--c9:#c99a72}}
.c0{--c:var(--c0)}.c1{--c:var(--c1)}.c2{--c:var(--c2)}.c3{--c:var(--c3)}.c4{--c:var(--c4)}
.c5{--c:var(--c5)}.c6{--c:var(--c6)}.c7{--c:var(--c7)}.c8{--c:var(--c8)}.c9{--c:var(--c9)}
.r0{--c:#6a3aa8}.r1{--c:#4d55c0}.r2{--c:#3478c8}.r3{--c:#2398b8}.r4{--c:#1aad98}.r5{--c:#45bb68}
.r6{--c:#8ac63f}.r7{--c:#cfc520}.r8{--c:#f5a21c}.r9{--c:#ec6428}.ink{--c:var(--ink)}.soft{--c:var(--soft)}
*{box-sizing:border-box}
body{margin:0 auto;padding:28px 16px 56px;max-width:1000px;background:var(--page);color:var(--ink);
font:15px/1.45 system-ui,-apple-system,"Segoe UI",Roboto,sans-serif;overflow-wrap:anywhere;
-webkit-text-size-adjust:100%;print-color-adjust:exact}
h1{font-size:1.6em;line-height:1.2;margin:0 0 8px}
h2{font-size:1.15em;margin:34px 0 12px;padding-bottom:5px;border-bottom:1px solid var(--rule)}
h3{font-size:.95em;margin:14px 0 4px}
nav,.legend{display:flex;flex-wrap:wrap;gap:2px 16px;font-size:13px}.legend{color:var(--ink)}
a{color:var(--c0);text-decoration:none}
dl{display:grid;grid-template-columns:max-content 1fr;gap:3px 16px;margin:0 0 12px}
dt,.note,figcaption,small{color:var(--soft)}dd{margin:0}
.note,figcaption{font-size:.85em;margin:6px 0}
.warn{border-left:4px solid var(--warn);padding:6px 12px;background:var(--faint)}
summary{cursor:pointer;color:var(--c0);margin:8px 0;font-size:.9em}
.scroll{overflow-x:auto;margin-bottom:10px;background:linear-gradient(var(--page) 0 0) 100%/16px 100%
no-repeat local,linear-gradient(90deg,transparent,var(--rule)) 100%/14px 100% no-repeat}
table{border-collapse:collapse;font-size:.9em;font-variant-numeric:tabular-nums}
th,td{padding:4px 8px;text-align:right;white-space:nowrap;border-bottom:1px solid var(--faint)}
th{font-weight:400}.heat th{white-space:normal;overflow-wrap:break-word}
thead th{color:var(--soft);border-color:var(--rule);vertical-align:bottom}
tr>:first-child{text-align:left;padding-left:0}
.remark{text-align:left;color:var(--soft)}td.remark{white-space:normal;min-width:14em}
td.remark:empty{min-width:0}
.bar{width:260px;min-width:150px;padding:0 14px;text-align:center}
.bar svg{width:100%;height:28px;overflow:visible}th.bar svg{height:17px}
.abreast{display:flex;flex-wrap:wrap;gap:0 48px}.abreast>div{max-width:100%}
@media (max-width:600px){body{font-size:14px}th,td{padding:4px 5px}.bar{min-width:124px;padding:0 10px}
tr:has(.bar,.remark)>:first-child{white-space:normal;overflow-wrap:normal}td.remark{white-space:nowrap}
tr:has(.remark)>:first-child{min-width:11em}}
.heat{width:100%}.heat td,.heat thead th+th{text-align:center;padding:6px 4px}
.heat td{background:rgba(47,129,224,var(--a));border:2px solid var(--page)}
.heat small{display:block;color:inherit;opacity:.75}.few{table-layout:fixed}.few td{padding:26px 4px}
.gallery{display:grid;gap:6px 32px;grid-template-columns:repeat(auto-fill,minmax(min(340px,100%),1fr))}
.gallery.small{gap:6px 16px;grid-template-columns:repeat(auto-fill,minmax(min(290px,100%),1fr))}
.small figure{display:grid;grid-row:span 3;grid-template-rows:subgrid}.small h3{align-self:end}
figure{margin:0;min-width:0;break-inside:avoid}
@media (min-width:760px){figure:only-child{grid-column:1/-1;display:grid;gap:0 32px;grid-template-rows:none;
grid-template-columns:minmax(0,4fr) minmax(0,3fr)}figure:only-child h3{grid-column:1/-1}
figure:only-child .legend{flex-direction:column;margin-top:10px}}
.legend{margin:4px 0}.legend i{display:inline-block;width:14px;margin-right:6px;
border-top:4px solid var(--c);vertical-align:middle}.legend .dash{border-top:3px dotted var(--c)}
.legend .dot{width:10px;height:10px;border:0;border-radius:50%;background:var(--c)}
svg{display:block}text{fill:var(--soft);font-size:10px}text.title{fill:var(--ink);font-size:10.5px}
text.tag{fill:var(--ink);font-size:9px;stroke:var(--page);stroke-width:2.5;paint-order:stroke}
.map{max-width:400px}
.grid{stroke:var(--faint)}.frame{fill:none;stroke:var(--rule)}
.line{fill:none;stroke:var(--c);stroke-width:1.7;stroke-linejoin:round}
.dash{stroke-dasharray:4 3}.thin{stroke-width:.9}.dim{stroke-width:.7;opacity:.4}
.area{fill:var(--c);fill-rule:evenodd}.tint{opacity:.075}.wash{opacity:.3}
circle{fill:var(--c)}.cloud circle{fill-opacity:.8;stroke:var(--page);stroke-width:.3}
)css";

}  // namespace ogive::html
