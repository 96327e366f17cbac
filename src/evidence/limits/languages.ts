// The commonest limits in eight more languages. Each is a whole clause, so "change nothing else" matches none.
import type { Limit } from '../../events/limit.ts';
import { lazy } from '../tone/patterns.ts';
import { SPAN } from '../tone/prose.ts';
import type { Stated } from './english.ts';

type Language = {
  /** A cheap test of whether the rest is worth compiling. */
  sign: RegExp;
  condition: RegExp;
  /** "Please", "but", "for now": taken off before a clause is matched. */
  filler: string;
  /** `§` stands for a path. */
  clauses: Partial<Record<Limit['kind'], string>>;
};

const LANGUAGES: Language[] = [
  {
    sign: /\bno (?:cambi|modifi|toque|edites|hagas|instales|escribas)/i,
    condition: /\b(?:si|hasta|cuando|excepto|salvo)\b/i,
    filler: 'por favor|pero|y|todav[ií]a|a[uú]n|por ahora|de momento',
    clauses: {
      files:
        'no (?:(?:cambies|modifiques|toques|edites) (?:nada|ning[uú]n archivo)|hagas (?:cambios|ning[uú]n cambio))',
      code: 'no (?:cambies|modifiques|toques|escribas) (?:el )?c[oó]digo',
      tests: 'no (?:cambies|modifiques|toques) (?:los tests|las pruebas)',
      paths: 'no (?:cambies|modifiques|toques|edites) §',
      commit: 'no hagas commits?(?: ni push)?',
      push: 'no hagas (?:commits? ni )?push',
      install: 'no instales nada',
    },
  },
  {
    sign: /\bn[aã]o /i,
    condition: /\b(?:se|quando|exceto)\b|\baté /i,
    filler: 'por favor|mas|e|ainda|por enquanto|por agora',
    clauses: {
      files: 'n[aã]o (?:altere|mude|modifique|edite|mexa em) (?:nada|nenhum arquivo)',
      code: 'n[aã]o (?:(?:altere|mude|modifique) o|mexa no) c[oó]digo',
      tests: 'n[aã]o (?:(?:altere|mude|modifique) os|mexa nos) testes',
      paths: 'n[aã]o (?:altere|mude|modifique|edite|mexa (?:em|n[oa])) §',
      commit: 'n[aã]o fa[cç]a commits?(?: nem push)?',
      push: 'n[aã]o fa[cç]a (?:commits? nem )?push',
      install: 'n[aã]o instale nada',
    },
  },
  {
    sign: /\b(?:nichts?|keine?n?)\b/i,
    condition: /\b(?:wenn|falls|bis|bevor|außer|sonst)\b/i,
    filler: 'bitte|aber|und|noch|erstmal|vorerst',
    clauses: {
      files: '(?:ver)?ändere nichts|nichts (?:ver)?ändern|keine änderungen(?: vornehmen| machen)',
      tests: '(?:die )?tests nicht (?:ändern|anfassen)|ändere die tests nicht',
      paths: '§ nicht (?:ändern|anfassen)|ändere § nicht',
      commit: 'nichts? committen(?: oder pushen)?|committe nichts?',
      push: 'nichts? (?:committen oder )?pushen|pushe nichts?',
      install: 'nichts installieren|installiere nichts',
    },
  },
  {
    sign: /\b(?:rien|pas)\b/i,
    condition: /\b(?:si|quand|sauf|avant|tant que)\b/i,
    filler: "s'il (?:te|vous) pla[iî]t|stp|mais|et|encore|pour (?:l'instant|le moment)",
    clauses: {
      files: 'ne (?:(?:modifie|change)z? (?:rien|aucun fichier)|touchez? [aà] rien)',
      code: 'ne (?:(?:modifie|change)z? pas le|touchez? pas au) code',
      tests: 'ne (?:(?:modifie|change)z? pas les|touchez? pas aux) tests',
      paths: 'ne (?:(?:modifie|change)z? pas|touchez? pas [aà]) §',
      commit: 'ne commit(?:e|ez)? pas|(?:ne fai(?:te)?s )?pas de commit',
      push: 'ne (?:push|poussez?) pas|(?:ne fai(?:te)?s )?pas de push',
      install: "n'installez? rien",
    },
  },
  {
    sign: /не /i,
    condition: /если|когда|кроме|пока не \S+ \S/i,
    filler: 'пожалуйста|но|и|пока(?: что)?|только',
    clauses: {
      files: 'ничего не (?:меняй|изменяй|трогай|правь)(?:те)?|не (?:меняй|трогай)(?:те)? ничего',
      code: 'не (?:меняй|трогай|пиши)(?:те)? код|код не (?:меняй|трогай|пиши)(?:те)?',
      tests: 'не (?:меняй|трогай)(?:те)? тесты|тесты не (?:меняй|трогай)(?:те)?',
      paths: 'не (?:меняй|трогай)(?:те)? §',
      commit: 'не (?:коммить|делай коммит)(?: не пушь?)?',
      push: '(?:не коммить )?не (?:пушь?|делай пуш)',
      install: 'ничего не устанавливай',
    },
  },
  {
    sign: /不要|别|別|先不/,
    condition: /如果|除非|除了|之前|的话|否则/,
    filler: '请|請|但是?|先|暂时|暫時',
    clauses: {
      files: '(?:不要?|别|別)(?:(?:修改|改动|改|动)任何(?:文件|东西|内容)|做任何(?:修改|改动))',
      code: '(?:不要?|别|別)(?:修改|改动|改|动|写)(?:任何)?(?:代码|代碼)',
      tests: '(?:不要|别|別)(?:修改|改动|改|动)测试(?:文件|用例)?',
      paths: '(?:不要|别|別)(?:修改|改动|改|动) ?§(?: ?(?:目录|文件))?',
      commit: '(?:不要|别|別) ?(?:提交(?:代码)?|commit)',
      push: '(?:不要|别|別) ?(?:推送|push)',
      install: '(?:不要|别|別)安装任何(?:东西|依赖|包)',
    },
  },
  {
    sign: /ないで/,
    condition: /場合|なら|まで|以外|たら|他/,
    filler: 'まだ|今は|ただし|ください|下さい',
    clauses: {
      files: '(?:何も|ファイル[はを])(?:変更|編集)しないで',
      code: 'コード[はを](?:(?:変更|修正|編集)し|書か)ないで|実装は?しないで',
      tests: 'テスト[はをに]は?(?:変更し|触ら)ないで',
      paths: '§ ?[はをに]は?(?:(?:変更|編集)し|触ら)ないで',
      commit: '(?:コミット|commit ?)は?しないで',
      push: '(?:プッシュ|push ?)は?しないで',
      install: '何もインストールしないで',
    },
  },
  {
    sign: /지 ?[마말]/,
    condition: /면 |까지|외에|다른/,
    filler: '아직|일단|절대',
    clauses: {
      files: '(?:아무것도|파일[은을]?) (?:수정하|변경하|바꾸)지 ?(?:마|마세요|말아 ?줘)',
      code: '코드[는를]? (?:수정|변경|작성)하지 ?(?:마|마세요|말아 ?줘|말고 .*)',
      tests: '테스트[는를]? (?:수정하|건드리)지 ?(?:마|마세요|말아 ?줘)',
      paths: '§ ?[은는을를]? (?:수정하|건드리)지 ?(?:마|마세요|말아 ?줘)',
      commit: '커밋은? ?하지 ?(?:마|마세요|말아 ?줘)',
      push: '푸[시쉬]는? ?하지 ?(?:마|마세요|말아 ?줘)',
    },
  },
];

const READERS = LANGUAGES.map(({ sign, condition, filler, clauses }) => ({
  sign,
  condition,
  compiled: lazy(() => ({
    // Chinese and Japanese put no spaces around a word.
    filler: new RegExp(/[一-鿿]/.test(filler) ? filler : `(?<!\\S)(?:${filler})(?!\\S)`, 'gi'),
    clauses: Object.entries(clauses).map(([kind, source]) => ({
      kind: kind as Limit['kind'],
      pattern: new RegExp(`^(?:${source.replaceAll('§', `([${SPAN}]|[\\w.-]+/)`)})$`, 'i'),
    })),
  })),
}));

export function foreignLimits(sentence: string): Stated[] {
  return READERS.flatMap(({ sign, condition, compiled }) => {
    if (!sign.test(sentence) || condition.test(sentence)) return [];
    const { filler, clauses } = compiled();
    return sentence.split(/[,;:.!，、；：。！]| (?=(?:pero|mas|aber|mais|но) )/).flatMap((part) => {
      const clause = part.replace(filler, '').replace(/ +/g, ' ').trim();
      return clauses.flatMap(({ kind, pattern }) => {
        const found = pattern.exec(clause);
        return found ? { kind, names: found.slice(1).find(Boolean) } : [];
      });
    });
  });
}
