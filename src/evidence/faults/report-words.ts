import { lazy, phrase } from '../tone/patterns.ts';

/** The few words by which people report a fault, in lower case. English first, then the other languages. */
export const reportWords = lazy(() => ({
  /** The fault is still there. */
  persists: phrase()`
    \bstill\b(?! (?:\w+ly )?(?:feel|think|wonder|want|need|like|prefer|believe|work(?:s|ing)?\b|pass|fine|ok\b|good|valid|relevant|open\b|struggl|not sure|unsure|use[sd]?\b|have to|intact|be\b))
    |\bsame (?:\w+ )?(?:error|issue|problem|bug|failure|result|crash|exception|behaviou?r|thing(?! (?:for|in|with|to|on)))s?\b|^(?:\w+[,.] )?(?:exact |exactly the |the )?same\b(?! (?:for|with|in|goes|thing|here|as))
    |\b(?:did ?n[o']?t|does ?n[o']?t|has ?n[o']?t|have ?n[o']?t) (?:seem to )?(?:help|fix|solve|change anything)|\bdid ?n[o']?t work(?! (?:before|earlier|back then))
    |^(?:\w+[,.] )?(?:that |this |it |it'?s |its )?(?:is )?(?:not working|does ?n[o']?t work)|\bwork\w* either
    |\b(?:not|isn'?t) (?:fixed|solved|resolved)|\bnothing (?:has )?changed|\bno (?:luck|difference|effect|improvement)|^(?:\w+[,.] )?no changes?\b(?! (?:needed|to|please|yet))|\bsee (?:no|any) (?:change|difference)
    |\b(?:error|issue|problem|bug) (?:persists|remains|is back|again)|\b(?:broken?|fail(?:s|ed|ing)|crash(?:es|ed)|wrong|happen(?:s|ed|ing)) again|\b(?:even|made it|it'?s) worse
    |sigue (?:sin|igual|fall|dando|sali|apare|pasa|mostr|el |la )|(?:todav[ií]a|a[uú]n) (?:no|falla|hay|sale)|mism[oa] (?:error|problema|falla)|ainda (?:n[aã]o|est[aá]|d[aá] |tem|com|apare|falha)|continua (?:igual|sem|dando|com|a dar|[oa] mesm)|mesmo (?:erro|problema)
    |toujours (?:pas|l[ea] |l'|rien|pareil|cass|une? |en )|m[eê]me (?:erreur|probl[eè]me|souci)|immer ?noch|noch immer|nach wie vor|(?:gleiche|selbe)[rsn]? (?:fehler|problem)|ancora (?:non|lo stesso|rott)|non \S+ ancora|stesso (?:errore|problema)
    |nog steeds|\b(?:nadal|wciąż|fortfarande|stále|hâlâ|hala|masih)\b|vẫn |aynı (?:hata|sorun)|вс[её] (?:ещ[её]|равно|так ?же)|по-прежнему|(?:та|то|тот) же (?:ошибк|сам|пробл)|не помогло|ничего не (?:измен|помен)|(?:опять|снова|досі) (?:не|ошибк|пада)
    |[还還](?:是(?:不|没|沒|报|報|有|一|这|這|会|會|无|無|失|错|錯|在|老)|不行|没好|在报)|仍然|依然|依旧|(?:同样|同樣|一样)的(?:错|錯|问题|問題)|又(?:报错|不|出)|まだ|同じエラー|直って(?:い?ない|いません)|変わ(?:らない|りません|ってい?ない)|相変わらず|여전히|아직도?|그대로(?:야|인|예|네|입)|(?:같은|동일한) (?:에러|오류|문제)`,
  /** Something does not work. */
  symptom: phrase()`
    (?:\bnot|n'?t|\bcannot|\bnever|\bno longer|\bstopped) (?:\w+ )?(?:work|show|load|appear|render|display|open|start|respond|updat|sav|connect|visible|click|scroll|compil|build|see\b|log ?in)
    |\b(?:broken?|breaks|crash\w*|hangs|hanging|stuck|freezes|frozen|blank|flicker\w*|fail(?:s|ed|ing|ure)|buggy|regress\w+|overlap(?:s|ping)|cut off|disappear\w*|tim(?:es|ed|ing) out|throws)\b
    |\bnothing (?:happen|show|appear|is |gets|was )|\b(?:an?|this|these|following|another|new) (?:\w+ )?(?:error|bug|exception)s?\b(?! (?:handl|messag|type|state|boundar|code))|\b(?:get|gets|getting|got|returns?|gives) (?:an? )?[45]\d\d\b|\b(?:is|are|looks?) (?:\w+ )?(?:wrong|empty|incorrect|misaligned)\b
    |no (?:me |se )?(?:funciona|aparece|carga|muestra|anda)|\b(?:da|dá|deu|sale) (?:un |um |este |esse )?erro|\bfalla\b|n[aã]o (?:est[aá] )?(?:funcion|aparec|carreg)|(?:marche|fonctionne|affiche) (?:pas|plus)|\berreur|\bplante\b|(?:funktioniert|geht|klappt|lädt) nicht|\bfehler\b|kaputt|non (?:funziona|va\b)|\berrore\b
    |werkt niet|nie działa|błąd|çalışmıyor|không (?:hoạt động|chạy|được)|lỗi|не (?:работа|працю|отобра|загру|откры|запуск)|ошибк|помилк|падает|сломал|报错|報錯|不行|不工作|不生效|没反应|没有?(?:显示|生效)|不显示|无法|無法|失败|失敗|崩溃|出错|有问题|不对|エラー|動かない|動きません|されない|されません|できない|できません|안 ?(?:돼|되|됨|나와|보여)|에러|오류`,
  /** The last thing works, or is dropped: whatever follows is about something else. */
  movesOn: phrase()`
    \b(?:never ?mind|forget (?:it|that|about)|leave (?:it|that) for|mov(?:e|ing) on|(?:new|next|different|another|other|unrelated|separate) (?:task|topic|feature|thing|issue|bug|problem))
    |(?:^|[,.!] |\b(?:that|it|this|now|is|ok|all|'s) )(?:works|worked|working|fixed(?: it)?|solved(?: it)?)(?: \w+){0,2}(?:[,.!:]|$)(?! ?but)|^(?:ok,? )?(?:great|perfect|nice|awesome|excellent|thanks|thank you|looks good|lgtm)\b(?!.{0,30}\bbut)
    |(?:ya|ahora|agora) (?:sí |sim )?funciona|funcion(?:ó|ou)[,.!]|^(?:perfecto|perfeito|parfait|perfekt|отлично|спасибо)|ça marche[,.! ](?!pas|plus|toujours)|funktioniert jetzt|заработало|теперь работает|可以了|好了[，。,！]|修好了|直りました|動きました|해결됐`,
  /** Before one of the above in its clause, this makes it a wish or a supposition. */
  supposes:
    /\b(?:if|whether|unless|sure|ensure|verify|check|confirm|should|must|will|would|could|may|might|to|so that|in case|while|instead of)\b|'ll\b|'d\b|^(?:please |now |also )*(?:add|make|keep|let|allow|show|return|handle|write|implement|do not|don'?t)\b/,
  /** Opens a question that asks for knowledge. "Why is it still blank?" reports a fault all the same. */
  asks: /^(?:(?:and|but|so|ok|also|wait|hm+|oh),? )*(?:is|are|was|were|do|does|did(?! ?n)|don'?t (?:we|you)|can|could|should\w*|would\w*|what|what's|how|where|which|who)\b/,
  /** Asks for new work. */
  wishes:
    /(?:^|[.!?\n] ?|\b(?:now|also|please|then|can you|can we|let'?s),? )(?:add|create|implement|(?:re)?write|build|refactor|rename|design|document|explain|review|commit|deploy|make|move|change|use|remove|replace|update|summari[sz]e)\b(?! (?:fail|err|is\b|still|sure))/,
  /** A review's findings, each under its severity. Their "still" says what the code does, and each round's are new. */
  review:
    /^[\s\d.)*#-]{0,12}(?:\[p\d\]|p\d\**:|\[?(?:critical|blocker|high|medium|low|major|minor|nit)(?:\]|\**:| [-–—] | severity))|\b(?:review(?:er)?s?'?s? (?:comment|feedback|finding|say|said)|feedback from|pr (?:comment|feedback)|code review|bugbot|coderabbit)|\bconsider \w+ing\b|^```suggestion/m,
}));
